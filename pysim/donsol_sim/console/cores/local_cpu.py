"""A `Cpu` on the stack of a compiled function.

The state's own has to be read and written at every step, since any store to memory might be to it.
Nothing else can reach this one, so the compiler keeps its fields in the processor's registers.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from donsol_sim.console.state import Cpu

_RECORD = numba.from_dtype(np.dtype(Cpu))


@intrinsic
def _allocation(typing_context: Any) -> Any:
    def allocate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(_RECORD))

    return _RECORD(), allocate


local_cpu = cast(Callable[[], Cpu], _allocation)
