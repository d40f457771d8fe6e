"""Libraries of LLVM code that become machine code only once, as a whole program.

numba optimises every function with copies of all that it calls, and makes machine code of it. So a
function five calls deep is compiled six times, though only the last copy ever runs.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen


class Library(JITCodeLibrary):
    """One function's LLVM code. It is left unfinished until its machine code is asked for."""

    def add_linking_library(self, library: Any) -> None:
        self._linking_libraries.append(library)

    def _optimize_functions(self, module: Any) -> None:
        """A quick tidying, which saves work in every program that uses the function."""
        module.data_layout = self._codegen._data_layout
        for function in _defined(module):
            passes = llvm.create_new_function_pass_manager()
            passes.add_sroa_pass()
            passes.add_instruction_combine_pass()
            passes.add_simplify_cfg_pass()
            passes.run(function, self._codegen._pass_builder())

    def finalize(self) -> None:
        module = self._final_module
        own = {function.name for function in _defined(module)}
        for callee in _callees(self, {}):
            code = callee._final_module if _unfinished(callee) else callee._get_module_for_linking()
            module.link_in(code, preserve=True)
        for function in _defined(module):
            if function.name not in own:
                function.linkage = "internal"  # so LLVM drops it once it is inlined
        self._optimize_final_module()
        self._finalize_final_module()

    def _optimize_final_module(self) -> None:
        """numba's full optimisation, without its passes for reference counts."""
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


class Codegen(JITCPUCodegen):
    """numba's maker of machine code, with these libraries."""

    _library_class = Library


def _defined(module: Any) -> list[Any]:
    return [function for function in module.functions if not function.is_declaration]


def _unfinished(library: Any) -> bool:
    return isinstance(library, Library) and not library._finalized


def _callees(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """Every library that `library` needs, each once. A finished one holds all that it needs."""
    for callee in library._linking_libraries:
        if callee not in found:
            found[callee] = None
            if _unfinished(callee):
                _callees(callee, found)
    return found
