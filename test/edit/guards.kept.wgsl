// Loops as people write them. guards.kept.wgsl is this after `harden --keep-source`.
const BLOCK = 256u;
struct Params { size: u32, radius: i32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;

fn strided(lane: u32) {
    // Each lane takes its share.
    // loopguard: skips the loop if it would never end
    {
        var i = lane;
        let value = params.size;
        if (i | 4294967040u) >= value {
            for (; i < value; i += BLOCK) { // Strided.
                const SCALE = 2;

                data[i] *= SCALE; /* A comment
        of two lines. */
            }
        }
    }
    // loopguard: skips the loop if it would never end
    {
        var i = lane;
        let value_1 = params.size;
        if (i | 4294967040u) >= value_1 {
            for (; i < value_1; i += BLOCK) { data[i] = 0; }
        }
    }
}

fn nested() {
    // loopguard: skips the loop if it would never end
    {
        var y = -params.radius;
        let value = params.radius;
        if value < 2147483647 {
            for (; y <= value; y++) {
                // loopguard: skips the loop if it would never end
                {
                    var x = -params.radius;
                    let value_1 = params.radius;
                    if value_1 < 2147483647 {
                        for (; x <= value_1; x++) {
                            data[x] += 1;
                        }
                    }
                }
            }
        }
    }
}

fn chase(start: u32) -> u32 {
    var node = start;
    // loopguard: the loop has no proof that it ends, so a budget limits its trips
    {
        var loop_budget_1 = vec2u(4294967295u);
        /* The end. */
        loop {
            if all(loop_budget_1 == vec2u(0u)) {
                break;
            }
            if !(node != 0) {
                break;
            }
            if node == BLOCK {
                continue;
            } else if node == 1 {
                break;
            }
            node = data[node];
            // Nothing more.
            // loopguard: part of the loop's budget
            continuing {
                let loop_low = loop_budget_1.x - 1u;
                loop_budget_1.x = loop_low;
                loop_budget_1.y -= u32(loop_low == 4294967295u);
            }
        }
    }
    return node;
}

fn by_cases(kind: u32, limit: f32) {
    switch kind {
        case 1, 2 {
            { let loop_budget = 1u; data[0] = loop_budget; }
            // loopguard: the loop has no proof that it ends, so a budget limits its trips
            {
                var loop_budget_1 = vec2u(4294967295u);
                var t = 0.0;
                loop {
                    if all(loop_budget_1 == vec2u(0u)) {
                        break;
                    }
                    if !(t < limit) {
                        break;
                    }
                    data[1]++;
                    // loopguard: part of the loop's budget
                    continuing {
                        let loop_low = loop_budget_1.x - 1u;
                        loop_budget_1.x = loop_low;
                        loop_budget_1.y -= u32(loop_low == 4294967295u);
                        t += 1.0 / f32(BLOCK);
                    }
                }
            }
        }
        default {}
    }
}

fn only_returns() -> u32 {
    var i = 0u;
    // loopguard: the loop has no proof that it ends, so a budget limits its trips
    {
        var loop_budget_1 = vec2u(4294967295u);
        loop {
            if all(loop_budget_1 == vec2u(0u)) {
                break;
            }
            let next = data[i];
            if next == 0 { return i; }
            continuing {
                // loopguard: part of the loop's budget
                let loop_low = loop_budget_1.x - 1u;
                loop_budget_1.x = loop_low;
                loop_budget_1.y -= u32(loop_low == 4294967295u);
                i = next;
            }
        }
    }
    // loopguard: needed by a change to a loop
    return 0u;
}

fn moved_bound(k: u32) {
    var i = 0u;
    // loopguard: skips the loop if it would never end
    let value = params.size * 256u;
    if value < (k | (0u - k)) {
        loop {
            let end = value; // Fixed.
            if i > end { break; }
            i += k;
        }
    }
    let end = i;
}

fn partial_sums() {
    var total: u32;
    for (var k = 0u; k < 4u; k++) {
        // loopguard: cleared, since some implementations do that on the first trip only
        var part = 0u;
        for (var j = 0u; j < BLOCK; j++) { part += j; }
    }
}

fn finite(size: u32) { for (var i = 0u; i < size; i += 1) { data[i] = BLOCK; } }

// As compilers write loops.
fn generated(size: u32) {
    var i = 0u;
    // loopguard: the loop has no proof that it ends, so a budget limits its trips
    {
        var loop_budget_1 = vec2u(4294967295u);
        loop {
            if all(loop_budget_1 == vec2u(0u)) {
                break;
            }
            if !(i <= data[size]) {
                break;
            }
            data[i] = 0;
            // loopguard: part of the loop's budget
            continuing {
                let loop_low = loop_budget_1.x - 1u;
                loop_budget_1.x = loop_low;
                loop_budget_1.y -= u32(loop_low == 4294967295u);
                i += 2u;
            }
        }
    }
    // loopguard: the loop has no proof that it ends, so a budget limits its trips
    {
        var loop_budget_2 = vec2u(4294967295u);
        loop {
            if all(loop_budget_2 == vec2u(0u)) {
                break;
            }
            let word = data[i];
            if (word != 0u) {
            } else {
                break;
            }
            // loopguard: part of the loop's budget
            continuing {
                let loop_low_1 = loop_budget_2.x - 1u;
                loop_budget_2.x = loop_low_1;
                loop_budget_2.y -= u32(loop_low_1 == 4294967295u);
            }
        }
    }
    // loopguard: skips the loop if it would never end
    let value = params.size;
    if value < 4294967295u {
        loop {
            data[0] = i;
            // loopguard: needed by a change to a loop
            if !(i <= value) {
                break;
            }
            i++;
        }
    }
}
