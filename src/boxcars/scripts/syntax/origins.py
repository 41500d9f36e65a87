"""Follows a name back to the expressions that it may stand for."""

from collections.abc import Iterable, Mapping, Sequence

from boxcars.scripts import tree

_MOST_FOLLOWED = 50


class Origins:
    """Made from every node of a script."""

    def __init__(self, every: Iterable[tree.Node], definitions: Mapping[str, tree.Definition]):
        self._definitions = definitions
        self._values: dict[int, list[tree.Node]] = {}
        self.choices: dict[int, tree.Choose] = {}
        for node in every:
            if isinstance(node, tree.Let):
                self._bind(node.names, node.values)
            elif isinstance(node, tree.Invoke):
                self._bind(definitions[node.name].parameters, node.arguments)
            elif isinstance(node, tree.Choose):
                self.choices[node.name.slot] = node

    def _bind(self, names: Sequence[tree.Name], values: Sequence[tree.Node]) -> None:
        for name, value in zip(names, values, strict=True):
            self._values.setdefault(name.slot, []).append(value)

    def __call__(self, node: tree.Node) -> list[tree.Node]:
        """A name that cannot be followed stands for itself."""
        waiting, found, seen = [node], [], {id(node)}
        for one in waiting:
            further: list[tree.Node] = []
            if isinstance(one, tree.Name):
                further = self._values.get(one.slot, [])
            elif isinstance(one, tree.Invoke):
                further = [self._definitions[one.name].body]
            elif isinstance(one, tree.Let | tree.Choose | tree.If | tree.GivenThat):
                further = list(tree.ends(one))
            if not further or len(waiting) + len(further) > _MOST_FOLLOWED:
                found.append(one)
            else:
                waiting += [part for part in further if id(part) not in seen]
                seen.update(map(id, further))
        return found or [node]
