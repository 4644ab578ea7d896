//! The safe API carries each option in, and each part of a result out.

use loopguard::{Action, Consumer, ErrorKind, Options, Position, Verdict, analyze, harden};

const CONDITIONAL: &str = "fn f(n: u32) { for (var i = 0u; i <= n; i++) {} }";

fn verdict(shader: &str, options: Options) -> Verdict {
    analyze(shader, &options).unwrap()[0].verdict
}

#[test]
fn reports_each_loop() {
    let shader = "fn é(n: u32) {
  for (var i = 0u; i < 3u; i++) {
    /* é */ for (var j = 0u; j < min(n, 7u); j++) {}
  }
  loop { if n * n == 2u { break; } }
}";
    let hardened = harden(shader, &Options::default()).unwrap();
    let [outer, inner, last] = &hardened.loops[..] else { panic!("{:?}", hardened.loops) };
    assert_eq!((&*outer.function, outer.depth, outer.trip_count), ("é", 1, Some(3)));
    assert_eq!((inner.verdict, inner.depth), (Verdict::Finite, 2));
    assert_eq!((inner.trip_count, inner.max_trip_count), (None, Some(7)));
    assert_eq!(inner.position, Position { file: None, line: 3, column: 13 });
    assert_ne!(last.verdict, Verdict::Finite);
    assert_ne!(last.reason, "");
    assert_eq!(analyze(shader, &Options::default()).unwrap(), hardened.loops);

    let again = analyze(&hardened.output, &Options::default()).unwrap();
    assert_eq!(again.iter().map(|each| each.verdict).collect::<Vec<_>>(), [Verdict::Finite; 3]);
}

#[test]
fn the_report_can_be_left_out() {
    let hardened = harden(CONDITIONAL, &Options::default().report(false)).unwrap();
    assert_eq!(hardened.loops, []);
    assert_eq!(hardened.output, harden(CONDITIONAL, &Options::default()).unwrap().output);
}

#[test]
fn a_counter_replaces_the_entry_check() {
    let options = Options::default().entry_checks(false).counter_start(12345);
    assert!(harden(CONDITIONAL, &options).unwrap().output.contains("12345"));
}

#[test]
fn the_action_follows_the_options() {
    let action = |shader, options| harden(shader, &options).unwrap().loops[0].action;
    let dawn = || Options::default().consumer(Consumer::Dawn);
    let finite = "fn f(n: u32) { for (var i = 0u; i < n; i++) {} }";
    let unknown = "fn f(n: u32) { var i = n; while i != 1u { i = i * i + 3u; } }";
    assert_eq!(action(finite, Options::default()), Action::None);
    assert_eq!(action(finite, dawn()), Action::Respelled);
    assert_eq!(action(unknown, dawn()), Action::ConsumerCounter);
    assert_eq!(action(CONDITIONAL, Options::default()), Action::EntryCheck);
    assert_eq!(action(CONDITIONAL, Options::default().entry_checks(false)), Action::Counter);
}

#[test]
fn assumptions_are_reported_and_can_be_forbidden() {
    let wraps = "fn f() { for (var i = 1; i > 0; i++) {} }";
    let found = &analyze(wraps, &Options::default()).unwrap()[0];
    assert!(found.assumes_signed_wrap && !found.assumes_known_call_sites);
    assert_eq!(verdict(wraps, Options::default().signed_wrap(false)), Verdict::Unknown);

    let called = format!("{CONDITIONAL} @compute @workgroup_size(1) fn main() {{ f(4u); }}");
    let found = &analyze(&called, &Options::default()).unwrap()[0];
    assert!(found.assumes_known_call_sites && !found.assumes_signed_wrap);
    assert_eq!(verdict(&called, Options::default().open_module(true)), Verdict::Conditional);
}

#[test]
fn an_error_names_its_place() {
    let error = harden("\nfn f() { g(); }", &Options::default().name("a.wgsl")).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    assert_eq!(error.position, Some(Position { file: None, line: 2, column: 10 }));
    let text = error.to_string();
    assert!(text.starts_with(&format!("a.wgsl:2:10: error: {}\n", error.message)), "{text}");
}

#[test]
fn positions_follow_a_line_directive() {
    let marked = |code| format!("#line 40 \"a.in\"\n{code}");
    let at = |column| Position { file: Some("a.in".into()), line: 40, column };
    let found = &analyze(&marked(CONDITIONAL), &Options::default()).unwrap()[0];
    assert_eq!((&found.position, found.input_line), (&at(16), 2));
    let error = analyze(&marked("fn f() { g(); }"), &Options::default()).unwrap_err();
    assert_eq!(error.position, Some(at(10)));
}

#[test]
fn null_bytes_cut_nothing_short() {
    let options = Options::default().consumer(Consumer::Wgpu);
    assert_eq!(harden("fn f() {}\0fn", &options).unwrap_err().kind, ErrorKind::Refused);
    let error = harden("override n = 1;", &options.override_value("n\0m", 2)).unwrap_err();
    assert!(error.message.contains("n\u{fffd}m"), "{error}");
    assert_eq!(error.position, None);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let options = Options::default();
    let clean = CONDITIONAL.replace("{ for", "{\nfor");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(harden(&saved, &options).unwrap(), harden(&clean, &options).unwrap());
}

#[test]
fn threads_share_options() {
    let options = Options::default();
    let alone = harden(CONDITIONAL, &options).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(harden(CONDITIONAL, &options).unwrap(), alone));
        }
    });
}
