// Loops as people write them. guards.kept.wgsl is this after `harden --keep-source`.
const BLOCK = 256u;
struct Params { size: u32, radius: i32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;

fn strided(lane: u32) {
    // Each lane takes its share.
    for (var i = lane; i < params.size; i += BLOCK) { // Strided.
        const SCALE = 2;

        data[i] *= SCALE; /* A comment
        of two lines. */
    }
    for (var i = lane; i < params.size; i += BLOCK) { data[i] = 0; }
}

fn nested() {
    for (var y = -params.radius; y <= params.radius; y++) {
        for (var x = -params.radius; x <= params.radius; x++) {
            data[x] += 1;
        }
    }
}

fn chase(start: u32) -> u32 {
    var node = start;
    while (node != 0 /* The end. */) {
        if node == BLOCK {
            continue;
        } else if node == 1 {
            break;
        }
        node = data[node];
        // Nothing more.
    }
    return node;
}

fn by_cases(kind: u32, limit: f32) {
    switch kind {
        case 1, 2 {
            { let loop_budget = 1u; data[0] = loop_budget; }
            for (var t = 0.0; t < limit; t += 1.0 / f32(BLOCK)) {
                data[1]++;
            }
        }
        default {}
    }
}

fn only_returns() -> u32 {
    var i = 0u;
    loop {
        let next = data[i];
        if next == 0 { return i; }
        continuing {
            i = next;
        }
    }
}

fn moved_bound(k: u32) {
    var i = 0u;
    loop {
        let end = params.size * BLOCK; // Fixed.
        if i > end { break; }
        i += k;
    }
    let end = i;
}

fn partial_sums() {
    var total: u32;
    for (var k = 0u; k < 4u; k++) {
        var part: u32;
        for (var j: u32; j < BLOCK; j++) { part += j; }
    }
}

fn finite(size: u32) { for (var i = 0u; i < size; i += 1) { data[i] = BLOCK; } }

// As compilers write loops.
fn generated(size: u32) {
    var i = 0u;
    loop {
        if (i <= data[size]) {
        } else {
            break;
        }
        data[i] = 0;
        continuing {
            i = (i + 2u);
        }
    }
    loop {
        let word = data[i];
        if (word != 0u) {
        } else {
            break;
        }
        continuing {
        }
    }
    loop {
        data[0] = i;
        if (i <= params.size) {
        } else {
            break;
        }
        i++;
    }
}
