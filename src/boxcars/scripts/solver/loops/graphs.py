"""Strongly connected components."""

from array import array
from collections.abc import Collection, Iterator, Sequence

from boxcars.odds import costs
from boxcars.odds.budget import Budget


def without_loops(edges: Sequence[Collection[int]]) -> Sequence[int]:
    """Each node after all that it leads to. A loop, or a very long path, is a RecursionError."""
    order, is_done = array("I"), [False] * len(edges)

    def visit(node: int) -> None:
        for target in edges[node]:
            if not is_done[target]:
                visit(target)
        is_done[node] = True
        order.append(node)

    for node in reversed(range(len(edges))):
        if not is_done[node]:
            visit(node)
    return order


def components(edges: Sequence[Collection[int]], budget: Budget) -> Iterator[list[int]]:
    """Each group of nodes that can all reach each other, after every group that it leads to.

    This is Pearce's form of Tarjan's algorithm, with a stack in place of recursion.
    """
    budget.spend(costs.ordering_states(len(edges), sum(map(len, edges))))
    done = len(edges) + 1
    low = [0] * len(edges)
    waiting: list[int] = []
    visited = 0
    for root in range(len(edges)):
        if low[root]:
            continue
        low[root] = visited = visited + 1
        path = [(root, visited, iter(edges[root]))]
        while path:
            node, number, targets = path[-1]
            for target in targets:
                if (reach := low[target]) < low[node]:
                    if not reach:
                        low[target] = visited = visited + 1
                        path.append((target, visited, iter(edges[target])))
                        break
                    low[node] = reach
            else:
                path.pop()
                if low[node] < number:
                    waiting.append(node)
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                    continue
                group = [node]
                while waiting and low[waiting[-1]] >= number:
                    group.append(waiting.pop())
                for member in group:
                    low[member] = done
                yield group
