"""The sample characters of the demo, the manual and the commands' examples."""

from boxcars.campaign.campaign import Campaign
from boxcars.campaign.request import Request

SAMPLE_PARTY = (
    {
        "name": "Troh",
        "upp": "7A8965",
        "skills": "AutoPistol-0, Engineering-2, Navigation-1",
        "xp": 8,
        "locus": 3,
    },
    {
        "name": "Ava",
        "abilities": "STR 16, DEX 7",
        "skills": "Strike-3, Parry-3",
        "pools": "Rage 4, Grace 3, Precognition 2",
        "weapon": 4,
        "armor": 2,
        "locus": 2,
    },
    {
        "name": "Troll",
        "monster": True,
        "skills": "Strike-1, Parry-1",
        "pools": "HIGH 6, LOW 2",
        "weapon": 3,
        "armor": 2,
    },
)


def seat_sample_party(campaign: Campaign) -> None:
    for sheet in SAMPLE_PARTY:
        campaign.perform(Request("add", dict(sheet)))
