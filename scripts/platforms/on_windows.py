"""The part of `windows` that runs on Windows: the demo, a game, odds, a table and its workers."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from boxcars.campaign.workers.limits import OUT_OF_MEMORY

RUN = Path(__file__).parents[2] / "run.cmd"


def boxcars(*words, status=0):
    ran = subprocess.run([RUN, *words], capture_output=True, encoding="utf-8", input="")
    assert ran.returncode == status, ran
    return ran.stdout + ran.stderr


def the_terminal(home):
    demo = boxcars("demo")
    assert "The books are sound" in demo and "→" in demo and "\x1b" not in demo, demo
    boxcars("new", "Dûn Moor")
    assert "Зоя" in boxcars("add", "Зоя", "--counters", "HP 10, AC 12")
    assert "No character" in boxcars("sheet", "Nobody", status=1)
    boxcars("export", "party", home / "the party.xlsx")
    assert "Backed up in" in boxcars("end", "session")
    (backup,) = home.glob("*-backups/*")
    assert "Restored Dûn Moor" in boxcars("restore", backup)
    assert "The books are sound" in boxcars("verify")


def a_game_and_odds(home):
    boxcars("rules", "--game", "5e")
    boxcars("add", "Odo", "--class", "Cleric 3", "--abilities", "STR 16")
    boxcars("learn", "Odo", "Mace")
    # The files are as Notepad and PowerShell save them.
    block = "Imp\nTiny fiend, lawful evil\nArmor Class 15\nHit Points 20 (8d4)\nSpeed 20 ft.\n"
    (home / "imp.txt").write_text(block, "utf-8-sig")
    boxcars("import", home / "imp.txt")
    assert "20 → 13" in boxcars("roll", "Mace", "--as", "Odo", "--at", "Imp", "--dice", "10,4")
    for text in ("let pool = 2 d6\nhighest(pool)\n", "X: 2d6\noutput [highest 1 of X]\n"):
        (home / "best.txt").write_text(text, "utf-16")
        assert "161/36" in boxcars("odds", "--file", home / "best.txt", "--json")
    # Windows gives a program a smaller stack than other systems do.
    endless = 'function: f N:n { result: [f N+1] }\nset "maximum function depth" to 1000000\n'
    (home / "deep.txt").write_text(endless + "output [f 1]\n")
    assert "calls go more than" in boxcars("odds", "--file", home / "deep.txt", status=1)


def a_table():
    serve = [sys.executable, "-m", "boxcars", "serve", "--port", "0", "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
        try:
            links = json.loads(server.stdout.readline())
            token = {"Authorization": f"Bearer {links['gm'].rpartition('/')[2]}"}
            with httpx.Client(
                base_url=links["address"], headers=token, trust_env=False, timeout=300
            ) as gm:
                play(gm)
        finally:
            server.terminate()


def play(gm):
    assert "Зоя" in gm.get("/").text
    for page in ("/lab", "/invite", "/files", "/scripts/tutorial", "/backup", "/make", "/bestiary"):
        gm.get(page).raise_for_status()
    rolled = gm.post("/api/do/roll", json={"arguments": {"text": "2d6"}, "dice": "3,4"})
    assert rolled.json()["result"]["total"] == 7, rolled.text
    assert "Total 7" in boxcars("log")
    # The server gives every question to a worker process.
    odds = gm.post("/api/ask/roll", json={"arguments": {"text": "4d6kh3"}})
    assert "15869/1296" in odds.text, odds.text
    ended = gm.post("/api/do/end.session", json={}).json()
    assert (ended["title"], ended["warning"]) == ("Session 2 ends", ""), ended


def a_workers_memory():
    code = (
        "import time; from boxcars.campaign.workers.limits import limit_this_process; "
        "limit_this_process(2**28); time.sleep(1); print('within', flush=True); "
        "held = b'x' * 2**28; time.sleep(60)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ran.stdout, ran.returncode) == ("within\n", OUT_OF_MEMORY), ran


if __name__ == "__main__":
    assert sys.platform == "win32", "Run scripts/platforms/windows instead."
    with tempfile.TemporaryDirectory(prefix="Zoë plays ", ignore_cleanup_errors=True) as folder:
        os.environ["BOXCARS_HOME"] = folder
        the_terminal(Path(folder))
        print("The demo, the terminal and backups work.", flush=True)
        a_game_and_odds(Path(folder))
        print("A game, an import, a script and an AnyDice program work.", flush=True)
        a_table()
        print("The table and its workers work.", flush=True)
        a_workers_memory()
        print("A worker is held to its memory.")
