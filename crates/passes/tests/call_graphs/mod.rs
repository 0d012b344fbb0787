//! Call graphs that are too large to write out.

fn run(flags: &[&str], input: &str) -> String {
    let run = crate::opt().capture(flags, input);
    let output = String::from_utf8_lossy(&run.output).into_owned();
    assert!(run.succeeded, "{}", run.messages);
    output
}

/// Private functions `@f0` to `@f{length}`, of which each but the last has `body` with `@next` in it.
fn chain(length: usize, body: &str) -> String {
    let link = |n: usize| {
        let body = body.replace("@next", &format!("@f{}", n + 1));
        format!("func.func private @f{n}(%c: i1, %x: i32) -> i32 {{ {body}\nreturn %r : i32 }}\n")
    };
    let last = format!("func.func private @f{length}(%c: i1, %x: i32) -> i32 {{ return %x : i32 }}\n");
    (0..length).map(link).chain([last]).collect()
}

const SQUARE_AND_CALL: &str = "%y = arith.muli %x, %x : i32\n%r = call @next(%c, %y) : (i1, i32) -> i32";

fn root(name: &str, attributes: &str) -> String {
    format!(
        "func.func @{name}(%c: i1, %x: i32) -> i32 {{
           %r = call @f0(%c, %x) {attributes} : (i1, i32) -> i32
           return %r : i32
         }}\n"
    )
}

pub fn a_long_chain_ends_up_whole_in_its_root() {
    let input = chain(1500, SQUARE_AND_CALL) + &root("main", "");
    let output = run(&["--inline", "--mlir-print-debuginfo"], &input);
    assert_eq!((output.matches("func.func").count(), output.matches("arith.muli").count()), (1, 1500));
    assert!(!run(&[], &output).contains("call"));
}

pub fn a_chain_is_inlined_below_a_call_that_refuses() {
    let output = run(&["--inline"], &(chain(100, SQUARE_AND_CALL) + &root("main", "{no_inline}")));
    assert_eq!((output.matches("func.func").count(), output.matches("arith.muli").count()), (2, 100));
}

pub fn inlined_regions_can_be_read_back() {
    let body = "%r = scf.if %c -> i32 {
                  %y = func.call @next(%c, %x) : (i1, i32) -> i32
                  scf.yield %y : i32
                } else {
                  scf.yield %x : i32
                }";
    let output = run(&["--inline=default-pipeline="], &(chain(2100, body) + &root("main", "")));
    assert_eq!(run(&[], &output).matches("scf.if").count(), 2100);
    assert_eq!(output.matches("func.func").count(), 3);
}

pub fn a_long_block_is_split_at_each_call() {
    let calls: String =
        (0..600).map(|n| format!("%v{} = call @f(%c, %v{n}) : (i1, i32) -> i32\n", n + 1)).collect();
    let input = format!(
        "func.func private @f(%c: i1, %x: i32) -> i32 {{
           cf.cond_br %c, ^square, ^same
         ^square:
           %y = arith.muli %x, %x : i32
           return %y : i32
         ^same:
           return %x : i32
         }}
         func.func @main(%c: i1, %x: i32) -> i32 {{
           cf.br ^loop(%x : i32)
         ^loop(%v0: i32):
           {calls}
           cf.cond_br %c, ^loop(%v600 : i32), ^end
         ^end:
           return %v0 : i32
         }}"
    );
    let output = run(&["--inline=default-pipeline="], &input);
    assert_eq!(output.matches("arith.muli").count(), 600);
    assert_eq!(output.matches("^bb1(").count(), 3, "the loop must still branch back to its start");
}

pub fn a_constant_travels_down_a_long_chain() {
    let add_and_call = "%one = arith.constant 1 : i32
                        %y = arith.addi %x, %one : i32
                        %r = call @next(%c, %y) : (i1, i32) -> i32";
    let main = "func.func @main(%c: i1) -> i32 {
                  %zero = arith.constant 0 : i32
                  %r = call @f0(%c, %zero) : (i1, i32) -> i32
                  return %r : i32
                }";
    let output = run(&["--sccp"], &(chain(1000, add_and_call) + main));
    assert_eq!(output.matches("return %c1000_i32").count(), 1002);
}

pub fn threads_do_not_change_the_result() {
    let roots: String = (0..400).map(|n| root(&format!("root{n}"), "")).collect();
    let input = chain(5, SQUARE_AND_CALL) + &roots;
    for passes in [["--inline", "--sccp"], ["--sccp", "--symbol-dce"]] {
        assert_eq!(run(&passes, &input), run(&[passes[0], passes[1], "--mlir-disable-threading"], &input));
    }
}

pub fn calls_that_double_are_inlined_only_so_far() {
    let body = "%y = call @next(%c, %x) : (i1, i32) -> i32\n%r = call @next(%c, %y) : (i1, i32) -> i32";
    let input = chain(60, body).replace("{ return %x : i32 }", "attributes {no_inline} { return %x : i32 }");
    let output = run(&["--inline=default-pipeline="], &(input + &root("main", "")));
    assert!((100_000..1_000_000).contains(&output.lines().count()));
}
