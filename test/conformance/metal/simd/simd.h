// SPIRV-Cross includes this header. All that the checks need is in the stand-in for metal_stdlib.
