//! Dependences and verdicts for small kernels.

use terrace_affine::ForOp;
use terrace_api::prelude::*;
use terrace_dependence::{CallSites, DependenceKind, Legality, Nest};

fn parse(text: &str) -> Ir {
    let dialects = [
        &terrace_builtin::DIALECT,
        &terrace_func::DIALECT,
        &terrace_affine::DIALECT,
        &terrace_memref::DIALECT,
        &terrace_scf::DIALECT,
    ];
    let context = dialects.into_iter().fold(Context::new(), Context::with_dialect);
    let source = Source::from_bytes("test", text.replace("!m", "memref<64x64xf32>").into()).unwrap();
    terrace_api::parse(&context, &source, &ParseOptions::default()).unwrap()
}

fn first_function(ir: &Ir) -> Op {
    ir.root().children(ir).next().unwrap()
}

/// A two-deep nest that copies from `%a[read]` to `%a[write]`.
fn stencil(write: &str, read: &str) -> Ir {
    parse(&format!(
        "func.func @f(%a: !m, %n: index) {{
           affine.for %i = 1 to %n {{ affine.for %j = 1 to 60 {{
             %v = affine.load %a[{read}] : !m
             affine.store %v, %a[{write}] : !m
           }} }}
           return
         }}"
    ))
}

fn ask<R>(ir: &Ir, question: impl FnOnce(Legality<'_>, &[ForOp]) -> R) -> R {
    let function = first_function(ir);
    let mut loops = function.find_all::<ForOp>(ir);
    loops.sort_by_key(|&op| function.pre_order(ir).position(|other| other == *op));
    question(Legality::new(ir, &CallSites::trusting(ir, ir.root()).aliasing(function)), &loops)
}

#[test]
fn a_stencil_has_its_distance() {
    let ir = stencil("%i, %j", "%i - 1, %j + 1");
    let aliasing = CallSites::trusting(&ir, ir.root()).aliasing(first_function(&ir));
    let root = first_function(&ir).children(&ir).next().unwrap();
    let all = Nest::new(&ir, &aliasing, &[root]).unwrap().dependences().unwrap();
    let [only] = &all[..] else { panic!("{all:?}") };
    assert_eq!((only.kind, only.carrier()), (DependenceKind::Flow, Some(0)));
    assert_eq!(only.distances(), [Bounds::between(1, 1), Bounds::between(-1, -1)]);
    assert!(only.directions()[1].backward && !only.directions()[1].forward);
}

#[test]
fn a_skewed_dependence_allows_only_skewed_orders() {
    ask(&stencil("%i, %j", "%i - 1, %j + 1"), |legality, band| {
        let refusal = legality.can_tile(band).unwrap_err().to_string();
        assert_eq!(refusal, "that would break a flow dependence of distance (1, -1)");
        assert!(legality.can_permute(band, &[1, 0]).is_err());
        assert!(legality.can_unroll_and_jam(band[0], 2).is_err());
        assert!(legality.can_run_in_parallel(band[0]).is_err());
        assert!(legality.can_run_in_parallel(band[1]).is_ok());
        assert!(legality.can_transform(band, &[vec![1, 1], vec![1, 0]]).is_ok());
        assert!(!legality.always_runs(band[0]) && legality.always_runs(band[1]));
    });
}

#[test]
fn a_far_dependence_allows_narrow_vectors() {
    ask(&stencil("%i, %j + 4", "%i, %j"), |legality, band| {
        assert!(legality.can_run_in_lockstep(band[1], 4).is_ok());
        assert!(legality.can_run_in_lockstep(band[1], 5).is_err());
        assert!(legality.can_permute(band, &[1, 0]).is_ok());
    });
}

#[test]
fn divisions_and_symbols_are_exact() {
    let inner_is_parallel = |write, read| {
        ask(&stencil(write, read), |legality, band| legality.can_run_in_parallel(band[1]).is_ok())
    };
    assert!(inner_is_parallel("%i, %j * 2", "%i, %j * 2 + 1"));
    assert!(inner_is_parallel("%j floordiv 8, %j mod 8", "%j floordiv 8, %j mod 8"));
    assert!(inner_is_parallel("%i, %j + symbol(%n)", "%i, %j + symbol(%n)"));
    assert!(!inner_is_parallel("%i, %j mod 32", "%i, %j mod 32"));
    assert!(!inner_is_parallel("%i, %j + symbol(%n)", "%i, %j"));
    assert!(!inner_is_parallel("%i, %j * symbol(%n)", "%i, %j * symbol(%n)"));
}

#[test]
fn fusion_may_need_a_delay() {
    let ir = parse(
        "func.func @f(%a: !m, %x: f32) {
           affine.for %i = 0 to 60 { affine.store %x, %a[0, %i] : !m }
           affine.for %i = 0 to 60 { %v = affine.load %a[0, %i + 1] : !m }
           return
         }",
    );
    ask(&ir, |legality, loops| {
        assert!(legality.can_fuse(&loops[..1], &[0], &loops[1..], &[0]).is_err());
        assert!(legality.can_fuse(&loops[..1], &[0], &loops[1..], &[1]).is_ok());
        assert!(legality.can_swap(&[*loops[0]], &[*loops[1]]).is_err());
    });
}

#[test]
fn distribution_keeps_backward_dependences_together() {
    for (read, is_legal) in [("%i - 1", false), ("%i + 1", true)] {
        let ir = parse(&format!(
            "func.func @f(%a: !m, %x: f32) {{
               affine.for %i = 1 to 60 {{
                 %v = affine.load %a[0, {read}] : !m
                 affine.store %x, %a[0, %i] : !m
               }}
               return
             }}"
        ));
        let part = |op: Op| usize::from(op.result_count(&ir) == 0);
        assert_eq!(ask(&ir, |legality, loops| legality.can_distribute(loops[0], part).is_ok()), is_legal);
    }
}

const COPY: &str = "func.func private @copy(%a: !m, %b: !m) {
    affine.for %i = 0 to 60 {
      %v = affine.load %a[0, %i + 1] : !m
      affine.store %v, %b[0, %i] : !m
    }
    return
  }
  func.func private @forward(%a: !m, %b: !m) {
    call @copy(%a, %b) : (!m, !m) -> ()
    return
  }";

#[test]
fn calls_show_which_arguments_overlap() {
    for (second, is_parallel) in [("%y", true), ("%x", false)] {
        let ir = parse(&format!(
            "{COPY} func.func @main() {{
               %x = memref.alloc() : !m
               %y = memref.alloc() : !m
               call @forward(%x, {second}) : (!m, !m) -> ()
               return
             }}"
        ));
        assert_eq!(ask(&ir, |legality, loops| legality.can_run_in_parallel(loops[0]).is_ok()), is_parallel);
    }
}

#[test]
fn arguments_from_outside_need_a_check() {
    let ir = parse(COPY);
    let (function, is_forward) = (first_function(&ir), |op| op != first_function(&ir));
    let aliasing = CallSites::proving(&ir, ir.root(), is_forward).aliasing(function);
    let copy = function.find_all::<ForOp>(&ir)[0];
    assert!(Legality::new(&ir, &aliasing).can_run_in_parallel(copy).is_err());
    let pairs = Nest::new(&ir, &aliasing, &[*copy]).unwrap().overlapping_buffers().unwrap();
    assert_eq!(pairs.len(), 1);
    assert!(Legality::new(&ir, &aliasing.with_disjoint(&ir, &pairs)).can_run_in_parallel(copy).is_ok());
}

#[test]
fn views_are_seen_through() {
    for (row, is_parallel) in [(1, true), (0, false)] {
        let view = format!("memref<8xf32, strided<[1], offset: {}>>", row * 64 + 1);
        let ir = parse(&format!(
            "func.func @f(%a: !m) {{
               %row = memref.subview %a[{row}, 1] [1, 8] [1, 1] : !m to {view}
               affine.for %i = 0 to 8 {{
                 %v = memref.load %row[%i] : {view}
                 affine.store %v, %a[0, %i] : !m
               }}
               return
             }}"
        ));
        assert_eq!(ask(&ir, |legality, loops| legality.can_run_in_parallel(loops[0]).is_ok()), is_parallel);
    }
}
