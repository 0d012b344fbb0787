//! What a released version wrote still opens, whole. Files in `inputs/released` are added, and never changed.

#[test]
fn released_text_and_bytecode_hold_the_same_module() {
    let files = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let releases = files("tests/inputs/released".into());
    let texts: Vec<_> =
        releases.flat_map(files).filter(|path| path.extension().is_some_and(|it| it == "mlir")).collect();
    assert!(!texts.is_empty());
    for text in texts {
        let [from_text, from_bytecode] = [text.clone(), text.with_extension("mlirbc")].map(|path| {
            let flags = ["--allow-unregistered-dialect", path.to_str().unwrap()];
            let run = terrace::opt().capture(flags, "");
            assert!(run.succeeded, "{}", run.messages);
            run.output
        });
        assert!(from_text == from_bytecode, "{}", text.display());
        assert!(from_text == std::fs::read(&text).unwrap(), "{} prints differently", text.display());
    }
}
