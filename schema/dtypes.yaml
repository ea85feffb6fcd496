# Element types, by the name that type strings use. The upper-case name is a value of TensorProto.DataType.
#   kind   float, int, uint, bool, complex or string
#   bits   width in raw_data; 0 where raw_data cannot hold the type
#   numpy  the scalar type in numpy, or in ml_dtypes with that prefix
#   field  the TensorProto field that holds the elements when raw_data does not
#   ir     the first IR version that has the type

float: {code: 1, kind: float, bits: 32, numpy: float32, field: float_data, ir: 1}
uint8: {code: 2, kind: uint, bits: 8, numpy: uint8, field: int32_data, ir: 1}
int8: {code: 3, kind: int, bits: 8, numpy: int8, field: int32_data, ir: 1}
uint16: {code: 4, kind: uint, bits: 16, numpy: uint16, field: int32_data, ir: 1}
int16: {code: 5, kind: int, bits: 16, numpy: int16, field: int32_data, ir: 1}
int32: {code: 6, kind: int, bits: 32, numpy: int32, field: int32_data, ir: 1}
int64: {code: 7, kind: int, bits: 64, numpy: int64, field: int64_data, ir: 1}
string: {code: 8, kind: string, bits: 0, numpy: object, field: string_data, ir: 1}
bool: {code: 9, kind: bool, bits: 8, numpy: bool, field: int32_data, ir: 1}
float16: {code: 10, kind: float, bits: 16, numpy: float16, field: int32_data, ir: 1}
double: {code: 11, kind: float, bits: 64, numpy: float64, field: double_data, ir: 1}
uint32: {code: 12, kind: uint, bits: 32, numpy: uint32, field: uint64_data, ir: 1}
uint64: {code: 13, kind: uint, bits: 64, numpy: uint64, field: uint64_data, ir: 1}
complex64: {code: 14, kind: complex, bits: 64, numpy: complex64, field: float_data, ir: 1}
complex128: {code: 15, kind: complex, bits: 128, numpy: complex128, field: double_data, ir: 1}
bfloat16: {code: 16, kind: float, bits: 16, numpy: ml_dtypes.bfloat16, field: int32_data, ir: 4}
float8e4m3fn: {code: 17, kind: float, bits: 8, numpy: ml_dtypes.float8_e4m3fn, field: int32_data, ir: 9}
float8e4m3fnuz: {code: 18, kind: float, bits: 8, numpy: ml_dtypes.float8_e4m3fnuz, field: int32_data, ir: 9}
float8e5m2: {code: 19, kind: float, bits: 8, numpy: ml_dtypes.float8_e5m2, field: int32_data, ir: 9}
float8e5m2fnuz: {code: 20, kind: float, bits: 8, numpy: ml_dtypes.float8_e5m2fnuz, field: int32_data, ir: 9}
uint4: {code: 21, kind: uint, bits: 4, numpy: ml_dtypes.uint4, field: int32_data, ir: 10}
int4: {code: 22, kind: int, bits: 4, numpy: ml_dtypes.int4, field: int32_data, ir: 10}
float4e2m1: {code: 23, kind: float, bits: 4, numpy: ml_dtypes.float4_e2m1fn, field: int32_data, ir: 11}
float8e8m0: {code: 24, kind: float, bits: 8, numpy: ml_dtypes.float8_e8m0fnu, field: int32_data, ir: 12}
uint2: {code: 25, kind: uint, bits: 2, numpy: ml_dtypes.uint2, field: int32_data, ir: 13}
int2: {code: 26, kind: int, bits: 2, numpy: ml_dtypes.int2, field: int32_data, ir: 13}
float6e2m3: {code: 27, kind: float, bits: 6, numpy: ml_dtypes.float6_e2m3fn, field: int32_data, ir: 14}
float6e3m2: {code: 28, kind: float, bits: 6, numpy: ml_dtypes.float6_e3m2fn, field: int32_data, ir: 14}
