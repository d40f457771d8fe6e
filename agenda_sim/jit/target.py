"""A numba target: the same language and processor as numba's own, but quicker to compile.

numba hands every function that compiled code calls, its own `min` and `max` too, to the target of
the caller. Other users of numba in the same process are not affected.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba.core import cpu, datamodel, dispatcher, registry, target_extension, types, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types.containers import BaseNamedTuple
from numba.core.utils import threadsafe_cached_property

from .indexing import shortcut
from .linking import Codegen
from .pipeline import TARGET, ApartHelper, Entry, Helper, InlineHelper


class _Target(target_extension.CPU):
    """What numba registers the target under."""


class _Typing(typing.Context):
    """numba's rules of typing. Inference asks the same many times, so answers are remembered."""

    def __init__(self) -> None:
        self._answers: dict[Any, Any] = {}
        super().__init__()

    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        kinds = (each if isinstance(each, types.Type) else repr(each) for each in args)
        question = func, tuple(kinds), tuple(dict(kws).items())
        if self._answers.get(question) is None:
            self._answers[question] = super().resolve_function_type(func, args, kws)
        return self._answers[question]


class _WholeArguments:
    """numba's models of types, but arrays and NamedTuples are passed without being taken apart."""

    def __init__(self, models: Any) -> None:
        self._models = models

    def lookup(self, kind: Any) -> Any:
        model = self._models.lookup(kind)
        if isinstance(kind, types.Array | BaseNamedTuple):
            return datamodel.models.PrimitiveModel(self._models, kind, model.get_value_type())
        return model


class _Context(cpu.CPUContext):
    """numba's rules for writing LLVM code."""

    @global_compiler_lock
    def init(self) -> None:
        super().init()
        self._internal_codegen = Codegen(TARGET)

    def get_arg_packer(self, fe_args: Any) -> Any:
        return datamodel.ArgPacker(_WholeArguments(self.data_model_manager), fe_args)

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        signature = sig.as_function()
        name = fn.typing_key if isinstance(fn, types.Function | types.BoundFunction) else fn
        if write := shortcut(name, signature):
            return lambda builder, args, loc=None: write(self, builder, signature, args)
        key = fn.get_impl_key(signature) if isinstance(fn, types.Callable) else fn
        usual = registry.cpu_target.__dict__.get("_toplevel_target_context")
        if usual and not self._defns[key].versions and usual._defns[key].versions:
            # A user's own `numba.njit` function. Its library must be linked into ours.
            return usual.subtarget(_codelib_stack=self._codelib_stack).get_function(fn, sig)
        return super().get_function(fn, sig, _firstcall)


class _Descriptor(registry.CPUTarget):
    """The two contexts, made when they are first needed."""

    @threadsafe_cached_property
    def typing_context(self) -> Any:
        return _Typing()

    @threadsafe_cached_property
    def target_context(self) -> Any:
        return _Context(self.typing_context, TARGET)


class _Dispatcher(dispatcher.Dispatcher):
    """The compiled versions of one function."""

    targetdescr = _Descriptor(TARGET)

    def add_overload(self, cres: Any) -> None:
        """Python never calls the dispatcher itself, so that needs no machine code."""
        self.overloads[tuple(cres.signature.args)] = cres


def _dispatcher(function: Callable[..., Any], pipeline: type, fastmath: Any = False) -> Any:
    """The options are alike, as numba compiles a callee anew for each set among its callers."""
    options = {"nopython": True, "_nrt": False, "error_model": "numpy", "fastmath": fastmath}
    return _Dispatcher(function, targetoptions=options, pipeline_class=pipeline)


def entry_dispatcher(function: Callable[..., Any]) -> Any:
    """numba's dispatcher of `function`, whose `compile` returns something that Python can call."""
    return _dispatcher(function, Entry)


def _jit_helper(forceinline: bool | None = None, fastmath: Any = False, **_: Any) -> Any:
    """What numba uses in place of `njit` for each function that compiled code calls."""
    pipeline = {True: InlineHelper, False: ApartHelper, None: Helper}[forceinline]
    return functools.partial(_dispatcher, pipeline=pipeline, fastmath=fastmath)


target_extension.target_registry[TARGET] = _Target
target_extension.dispatcher_registry[_Target] = _Dispatcher
target_extension.jit_registry[_Target] = _jit_helper
