//! The build script reads the link lines of each platform.

#[path = "../build/link_item.rs"]
mod link_item;
use link_item::LinkItem;

#[test]
fn libraries() {
    for (fragment, kind, name, folder) in [
        ("loopguard/libloopguard_ir.a", "static", "loopguard_ir", Some("loopguard")),
        ("/usr/lib/libfmt.so.9.1.0", "dylib", "fmt", Some("/usr/lib")),
        ("\"/My libs/libfmt.12.dylib\"", "dylib", "fmt", Some("/My libs")),
        ("C:/mingw/lib/libfmt.dll.a", "dylib", "fmt", Some("C:/mingw/lib")),
        (
            r"loopguard\Release\loopguard_ir.lib",
            "dylib",
            "loopguard_ir",
            Some(r"loopguard\Release"),
        ),
        ("advapi32.lib", "dylib", "advapi32", None),
        ("-lrt", "dylib", "rt", None),
        ("-framework CoreFoundation", "framework", "CoreFoundation", None),
        ("-Wl,-framework,CoreFoundation", "framework", "CoreFoundation", None),
    ] {
        assert_eq!(LinkItem::all_in(fragment), [LinkItem { kind, name, folder }]);
    }
}

#[test]
fn other_flags() {
    for fragment in ["-pthread", "-Wl,--as-needed", "-Wl,-rpath,/opt/lib.d/libs.x"] {
        assert_eq!(LinkItem::all_in(fragment), []);
    }
}

#[test]
fn several_in_one_fragment() {
    for fragment in ["-lkernel32 -luser32", "kernel32.lib user32.lib"] {
        let names: Vec<_> = LinkItem::all_in(fragment).iter().map(|each| each.name).collect();
        assert_eq!(names, ["kernel32", "user32"]);
    }
}
