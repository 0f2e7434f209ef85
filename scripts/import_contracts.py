"""A type of contract for import-linter, whose own `acyclic_siblings` lets a subfolder import its
parent's modules while the parent imports it.
"""

from graphlib import CycleError, TopologicalSorter
from typing import Any

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class AcyclicFolders(Contract):
    """No folder imports one that imports it, directly or through others."""

    def check(self, graph: ImportGraph, verbose: bool, **_: Any) -> ContractCheck:
        def folder_of(module: str) -> str:
            return module if graph.find_children(module) else module.rpartition(".")[0]

        ours = {module for module in graph.modules if not graph.is_module_squashed(module)}
        order = TopologicalSorter[str]()
        for module in ours:
            imported = map(folder_of, graph.find_modules_directly_imported_by(module) & ours)
            order.add(folder_of(module), *set(imported) - {folder_of(module)})
        try:
            order.prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error(" imports ".join(check.metadata["cycle"]))
