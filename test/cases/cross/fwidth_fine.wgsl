@fragment fn fs(@location(0) x: f32) -> @location(0) vec4f { return vec4f(fwidthFine(x * x), 0, 0, 1); }

// hlsl: ddx_fine(?s:.*)ddy_fine
