"""The passes that turn one Python function into LLVM code."""

import functools
import inspect
import operator
from collections import Counter
from typing import Any

from llvmlite.ir import MDValue
from numba.core import compiler, funcdesc, ir, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager
from numba.core.environment import lookup_environment
from numba.core.target_extension import target_override

TARGET = "agenda_sim"
"""The name by which numba knows `jit.target`."""


class _Lower(lowering.Lower):
    """numba's writer of LLVM code, made to write less of it."""

    def _find_singly_assigned_variable(self) -> None:
        """A variable that is set only once is never put in memory, even if other blocks use it."""
        assignments = (each for b in self.blocks.values() for each in b.find_insts(ir.Assign))
        counts = Counter(each.target.name for each in assignments)
        once = {name for name, count in counts.items() if count == 1}
        self._singly_assigned_vars = set() if self.generator_info else once
        self._blk_local_varmap: dict[str, Any] = {}

    def getvar(self, name: str) -> Any:
        self._singly_assigned_vars.discard(name)  # its use is being written before its value
        return super().getvar(name)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        if op in (operator.pow, operator.ipow):  # a constant power becomes multiplications
            return super().lower_binop(resty, expr, op)
        return self._operate(op, self.fndesc.calltypes[expr], [expr.lhs, expr.rhs], resty)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        return self._operate(operator.getitem, signature, [value, index], resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        return self._operate(operator.setitem, signature, [target_var, index_var, value_var], None)

    def _operate(self, op: Any, signature: Any, operands: list[Any], wanted: Any) -> Any:
        """As numba does it, but through the answers that our typing remembers."""
        context, typing = self.context, self.context.typing_context
        function = typing.resolve_value_type(op)
        chosen = typing.resolve_function_type(function, signature.args, {})
        args = list(map(self._cast_var, operands, signature.args))
        result = context.get_function(function, chosen)(self.builder, args)
        if wanted is None:
            return None
        return context.cast(self.builder, result, signature.return_type, wanted)

    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        for attribute in self.metadata["attributes"]:
            self.function.attributes.add(attribute)

    def post_block(self, block: Any) -> None:
        """No loop of unknown length is unrolled. That is slow to compile, and gains little."""
        super().post_block(block)
        if block.terminator.get_targets():
            self.builder.block.terminator.set_metadata("llvm.loop", self._loop_hints)

    @functools.cached_property
    def _loop_hints(self) -> Any:
        rolled = self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])
        hints = MDValue(self.module, [], name=str(len(self.module.metadata)))
        hints.operands = hints, rolled  # LLVM wants such a list to begin with itself
        return hints

    def emit_environment_object(self) -> None:
        """Few functions need one, and those declare it as they use it."""


class _Passes(PassManager):
    """numba's passes as far as typing, without their timers, and then `_Lower`."""

    def run(self, state: Any) -> None:
        untyped = compiler.DefaultPassBuilder.define_untyped_pipeline(state)
        passes = [each for each, _ in untyped.passes]
        if not any(map(inspect.iscode, state.func_id.code.co_consts)):
            passes.remove(untyped_passes.InlineClosureLikes)
        passes += [
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
        ]
        if state.func_id.is_generator:
            passes.append(typed_passes.IRLegalization)
        for kind in passes:
            each = kind()
            each.analysis = untyped._analysis
            each.run_pass(state)
        state.pipeline.lower()
        typed_passes.NoPythonBackend().run_pass(state)


class Helper(compiler.CompilerBase):
    """The compiler of a function that only compiled code calls. It makes no machine code."""

    attributes: tuple[str, ...] = ()
    """What LLVM is told about the function."""

    def define_pipelines(self) -> list[Any]:
        return [_Passes("nopython")]

    def lower(self) -> None:
        """Write the typed function into a library of its own."""
        state, context = self.state, self.state.targetctx
        library = state.library = context.codegen().create_library(state.func_id.func_qualname)
        library.enable_object_caching()
        typed = state.func_ir, state.typemap, state.return_type, state.calltypes
        described = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            *typed, mangler=context.mangler, inline=False, noalias=False, abi_tags=()
        )
        with context.push_code_library(library), target_override(TARGET):
            metadata = {"attributes": self.attributes}
            writer = _Lower(context, library, described, state.func_ir, metadata)
            writer.lower()
            handle = self.handle(writer)
        context.insert_user_function(handle, described, [library])
        state.cr = compiler._LowerResult(described, writer.call_helper, handle, writer.env)

    def handle(self, writer: Any) -> Any:
        """The object under which numba files the function."""
        return object()


class InlineHelper(Helper):
    """The same for a function that is copied into each caller."""

    attributes = ("alwaysinline",)


class ApartHelper(Helper):
    """The same for a function that is never copied."""

    attributes = ("noinline",)


class Entry(Helper):
    """The compiler of a function that Python calls."""

    def handle(self, writer: Any) -> Any:
        writer.create_cpython_wrapper(release_gil=True)
        library = writer.library
        entry = writer.context.get_executable(library, writer.fndesc, writer.env)
        for variable in library._final_module.global_variables:
            if environment := lookup_environment(variable.name):  # as `print` needs
                library.codegen.set_env(variable.name, environment)
        return entry
