# Named sets of types, for the `types` of operators.
#
# A member is an element type (standing for a tensor of it), a set named further up,
# or one of seq(E), optional(E), sparse_tensor(E) and map(K, V).
#
# A set never changes once an operator uses it: that would change the operator's released
# versions. Add a wider one instead. The suffix is the IR version that brought its newest member.

# Integers.
signed_ints: [int8, int16, int32, int64]
unsigned_ints: [uint8, uint16, uint32, uint64]
ints: [signed_ints, unsigned_ints]
indices: [int32, int64]
wide_ints: [indices, uint32, uint64]
ints_16bit: [int16, uint16]
ints_8bit: [int8, uint8]
ints_4bit: [int4, uint4]
ints_2bit: [int2, uint2]

# Floating point.
floats_ir3: [float16, float, double]
floats_ir4: [floats_ir3, bfloat16]
floats_ir4_to_32bit: [float16, bfloat16, float]
floats_8bit: [float8e4m3fn, float8e4m3fnuz, float8e5m2, float8e5m2fnuz]
floats_6bit: [float6e2m3, float6e3m2]
floats_ir9: [floats_ir4, floats_8bit]
complexes: [complex64, complex128]

# Real numbers.
numbers_ir3: [floats_ir3, ints]
numbers_ir4: [numbers_ir3, bfloat16]
signed_numbers_ir3: [floats_ir3, signed_ints]
signed_numbers_ir4: [signed_numbers_ir3, bfloat16]
ml_numbers: [float, double, indices]

# Floats and the integers of 32 bits or more: what sums and products accumulate in.
wide_numbers_ir3: [floats_ir3, wide_ints]
wide_numbers_ir4: [wide_numbers_ir3, bfloat16]

# Real numbers of every width, and bool.
reals_ir3: [numbers_ir3, bool]
reals_ir4: [reals_ir3, bfloat16]
reals_ir9: [reals_ir4, floats_8bit]
reals_ir10: [reals_ir9, ints_4bit]
reals_ir11: [reals_ir10, float4e2m1]
reals_ir12: [reals_ir11, float8e8m0]
reals_ir13: [reals_ir12, ints_2bit]
reals_ir14: [reals_ir13, floats_6bit]

# What Cast converts between: all but the complex numbers.
castable_ir3: [reals_ir3, string]
castable_ir4: [reals_ir4, string]
castable_ir9: [reals_ir9, string]
castable_ir10: [reals_ir10, string]
castable_ir11: [reals_ir11, string]
castable_ir12: [reals_ir12, string]
castable_ir13: [reals_ir13, string]
castable_ir14: [reals_ir14, string]

# Every tensor.
tensors_ir3: [castable_ir3, complexes]
tensors_ir4: [castable_ir4, complexes]
tensors_ir9: [castable_ir9, complexes]
tensors_ir10: [castable_ir10, complexes]
tensors_ir11: [castable_ir11, complexes]
tensors_ir12: [castable_ir12, complexes]
tensors_ir13: [castable_ir13, complexes]
tensors_ir14: [castable_ir14, complexes]

# What quantised values are stored in.
quantized_ir9: [ints_8bit, floats_8bit]
quantized_ir10: [quantized_ir9, ints_16bit, ints_4bit]
quantized_ir11: [quantized_ir10, float4e2m1]
quantized_ir13: [quantized_ir11, ints_2bit]
quantized_ir14: [quantized_ir13, floats_6bit]

# Tensors and sequences of them.
values_ir3: [tensors_ir3, seq(tensors_ir3)]
values_ir4: [tensors_ir4, seq(tensors_ir4)]
values_ir14: [tensors_ir14, seq(tensors_ir14)]

# What If and Loop pass along. Optional sequences stopped at the element types of IR 4.
control_flow_ir4: [values_ir4, optional(values_ir4)]
control_flow_ir9: [control_flow_ir4, tensors_ir9, seq(tensors_ir9), optional(tensors_ir9)]
control_flow_ir10: [control_flow_ir4, tensors_ir10, seq(tensors_ir10), optional(tensors_ir10)]
control_flow_ir11: [control_flow_ir4, tensors_ir11, seq(tensors_ir11), optional(tensors_ir11)]
control_flow_ir12: [control_flow_ir4, tensors_ir12, seq(tensors_ir12), optional(tensors_ir12)]
control_flow_ir13: [control_flow_ir4, tensors_ir13, seq(tensors_ir13), optional(tensors_ir13)]

# What Identity takes besides plain tensors.
containers_ir3: [seq(tensors_ir3), optional(values_ir3)]
