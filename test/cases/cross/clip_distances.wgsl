enable clip_distances;
struct V { @builtin(position) at: vec4f, @builtin(clip_distances) clip: array<f32, 2> }
@vertex fn vs(@location(0) a: vec4f) -> V { return V(a, array(a.x, a.y)); }

// msl: gl_ClipDistance\[1u\] = 
