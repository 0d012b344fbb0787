//! Building and querying types and attributes.

use terrace_attributes::{
    Attr, AttrKind, DYNAMIC, Name, Type, TypeKind, TypeOrAttr, broadcast_shapes, dynamic_add, dynamic_mul,
    element_count,
};
use terrace_numbers::ApInt;

use crate::print::attr;

fn ty(text: &str) -> Type {
    attr(text).as_type().unwrap()
}

#[test]
fn handles_and_structures_are_small() {
    assert_eq!(size_of::<Option<Type>>(), 4);
    assert_eq!(size_of::<Option<Attr>>(), 4);
    assert!(size_of::<AttrKind<'_>>() <= 32);
    assert!(size_of::<TypeKind<'_>>() <= 40);
}

#[test]
fn equal_values_have_one_handle_on_every_thread() {
    let make =
        || (0..500).map(|size| Attr::from_type(Type::tensor(&[size, 77], Type::F32))).collect::<Vec<_>>();
    let (theirs, ours) = std::thread::scope(|scope| {
        let other = scope.spawn(make);
        let ours = make();
        (other.join().unwrap(), ours)
    });
    assert_eq!(theirs, ours);
    assert!(ours.iter().all(|&attr| Attr::from_bits(attr.to_bits()) == Some(attr)));
    assert_eq!(Type::integer(32), Type::I32);
    assert_eq!(Attr::array(&[]), Attr::EMPTY_ARRAY);
    assert_ne!(Attr::distinct(Attr::UNIT), Attr::distinct(Attr::UNIT));
}

#[test]
fn integers_are_stored_at_the_width_of_their_type() {
    assert_eq!(Attr::integer(Type::I8, 255).as_i64(), Some(-1));
    assert_eq!(Attr::integer(Type::UI8, -1).as_i64(), Some(255));
    assert_eq!(Attr::integer(Type::I1, -1), Attr::TRUE);
    assert_eq!(Attr::integer(Type::integer(0), 5).as_i64(), Some(0));
    assert_eq!(Attr::integer(Type::I128, -2).as_apint(), Some(ApInt::from_i64(128, -2)));
    assert_eq!(Attr::integer(Type::I128, -2).as_i64(), Some(-2));
    assert_eq!(Attr::integer(Type::unsigned_integer(128), -2).as_i64(), None);
    assert_eq!(Attr::from_apint(Type::INDEX, &ApInt::from_i64(8, -3)), Attr::index(-3));
    assert_eq!(
        Attr::zero(ty("tensor<2xcomplex<f32>>")),
        Some(attr("dense<(0.0, 0.0)> : tensor<2xcomplex<f32>>"))
    );
    assert_eq!(Attr::zero(ty("tensor<?xf32>")), None);
}

#[test]
fn dictionaries_are_sorted_and_keep_the_last_value() {
    let (a, b) = (Name::new("a"), Name::new("b"));
    let dictionary = Attr::dictionary([(b, Attr::i64(1)), (a, Attr::UNIT), (b, Attr::i64(2))]);
    assert_eq!(dictionary, attr("{a, b = 2}"));
    assert_eq!((dictionary.get("b"), dictionary.get("c")), (Some(Attr::i64(2)), None));
    assert_eq!(dictionary.with_entry(a, Attr::TRUE).without_entry("b"), attr("{a = true}"));
}

#[test]
fn arithmetic_on_shapes_survives_dynamic_sizes_and_overflow() {
    assert_eq!([dynamic_mul(DYNAMIC, 0), dynamic_mul(DYNAMIC, -1), dynamic_mul(3, 4)], [0, DYNAMIC, 12]);
    assert_eq!([dynamic_add(DYNAMIC, 1), dynamic_add(i64::MAX, 1)], [DYNAMIC; 2]);
    assert_eq!(element_count(&[i64::MAX, 2]), None);
    assert_eq!(element_count(&[i64::MAX, 2, 0]), Some(0));
    assert_eq!(broadcast_shapes(&[5, 1, DYNAMIC, DYNAMIC], &[3, 1, 4]), Some(vec![5, 3, DYNAMIC, 4]));
    assert_eq!(broadcast_shapes(&[2], &[3]), None);
}

#[test]
fn shaped_types_change_one_part_at_a_time() {
    assert_eq!(ty("vector<[4]xf32>").with_element(Type::I1), ty("vector<[4]xi1>"));
    assert_eq!(Type::F32.with_element(Type::I1), Type::I1);
    assert_eq!(ty("memref<4xf32, strided<[2]>, 1>").with_shape(&[2, 2]), ty("memref<2x2xf32, 1>"));
    assert_eq!(ty("tensor<*xf32>").with_shape(&[DYNAMIC]), ty("tensor<?xf32>"));
    assert!(ty("tensor<*xf32>").has_compatible_shape(ty("memref<3xi1>")));
    assert!(!ty("tensor<2x?xf32>").has_compatible_shape(ty("tensor<3x4xf32>")));
    assert!(!ty("tensor<f32>").has_compatible_shape(Type::F32));
}

#[test]
fn layouts_give_strides_and_an_offset() {
    let strides = |text| ty(text).strides_and_offset().map(|(strides, offset)| (strides.to_vec(), offset));
    assert_eq!(strides("memref<f32>"), Some((vec![], 0)));
    assert_eq!(strides("memref<2x?x3x4xf32>"), Some((vec![DYNAMIC, 12, 4, 1], 0)));
    assert_eq!(strides("memref<4x0x3xf32>"), Some((vec![DYNAMIC, 3, 1], 0)));
    assert_eq!(
        strides("memref<2x2xf32, affine_map<(i, j)[s] -> ((i + 1) * 8 + j * s)>>"),
        Some((vec![8, DYNAMIC], 8))
    );
    assert_eq!(strides("memref<4xf32, affine_map<(i) -> (i floordiv 2 * 2 + i mod 2)>>"), Some((vec![1], 0)));
    assert_eq!(strides("memref<4xf32, affine_map<(i) -> (i mod 2)>>"), None);
    assert_eq!(strides("memref<2x2xf32, affine_map<(i, j) -> (j, i)>>"), None);
    assert_eq!(
        ty("memref<2x2xf32, strided<[?, 2], offset: ?>>").layout_map(),
        attr("affine_map<(i, j)[o, s] -> (o + i * s + j * 2)>").as_affine_map()
    );
}

#[test]
fn contiguity_is_claimed_only_where_it_is_known() {
    let contiguous = |text| ty(text).contiguous_trailing_dims();
    assert_eq!(contiguous("memref<?x?xf32>"), 2);
    assert_eq!(contiguous("memref<2x3x4xf32, strided<[24, 4, 1]>>"), 2);
    assert_eq!(contiguous("memref<2x1x4xf32, strided<[4, 9, 1], offset: ?>>"), 3);
    assert_eq!(contiguous("memref<2x?xf32, strided<[?, 1]>>"), 1);
    assert_eq!(contiguous("memref<4xf32, strided<[2]>>"), 0);
}

#[test]
fn equal_layouts_have_one_canonical_form() {
    let canonical = |text| ty(text).with_canonical_strided_layout();
    assert_eq!(canonical("memref<?x3xf32, strided<[3, 1]>>"), ty("memref<?x3xf32>"));
    assert_ne!(canonical("memref<3x?xf32, strided<[?, 1]>>"), ty("memref<3x?xf32>"));
    assert_eq!(
        canonical("memref<2x3xf32, strided<[1, 2], offset: 5>>"),
        canonical("memref<2x3xf32, affine_map<(i, j) -> (j * 2 + 5 + i)>>")
    );
}

#[test]
fn invalid_types_are_refused_with_the_cause() {
    let cases = [
        (Type::integer(1 << 24), "at most 16777215 bits"),
        (Type::complex(Type::INDEX), "integer or float parts"),
        (Type::vector(&[0], Type::F32), "positive constant"),
        (Type::vector(&[2], ty("complex<f32>")), "a vector cannot hold"),
        (Type::tensor(&[-2], Type::F32), "negative size -2"),
        (Type::unranked_tensor(ty("memref<f32>")), "a tensor cannot hold"),
        (Type::memref(&[2], ty("tensor<f32>")), "a memref cannot hold"),
        (ty("memref<2xf32>").with_layout(Some(attr("affine_map<(i, j) -> (i, j)>"))), "is for rank 2"),
        (ty("memref<2xf32>").with_layout(Some(Attr::UNIT)), "not a memref layout"),
        (ty("memref<*xf32>").with_memory_space(Some(Attr::UNIT)), "a memory space is"),
    ];
    for (invalid, cause) in cases {
        assert!(invalid.verify().unwrap_err().message().contains(cause), "{invalid}");
    }
}

#[test]
fn dense_data_has_one_form_however_it_is_built() {
    let pair = ty("tensor<2xi4>");
    let expected = attr("dense<[-1, 2]> : tensor<2xi4>");
    assert_eq!(Attr::dense(pair, &[15, 2]), expected);
    assert_eq!(Attr::dense_owned(pair, vec![15, 2]), expected);
    assert_eq!(Attr::dense_from_i64s(pair, [-1, 2]), expected);
    assert_eq!(Attr::dense_from_apints(pair, expected.as_elements().unwrap().apints().unwrap()), expected);
    assert_eq!(Attr::dense_owned(pair, vec![3, 3]), Attr::splat(pair, attr("3 : i4")));
    for text in
        ["dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i80>>", "dense<[\"a\", \"b\"]> : tensor<2x!d.s>"]
    {
        let elements = attr(text).as_elements().unwrap();
        assert_eq!(Attr::dense_from_attrs(elements.ty(), &elements.iter().collect::<Vec<_>>()), attr(text));
    }
}

#[test]
fn elements_are_read_and_rearranged() {
    let matrix = attr("dense<[[1, 2, 3], [4, 5, -6]]> : tensor<2x3xi8>");
    let elements = matrix.as_elements().unwrap();
    assert_eq!(elements.i64s().unwrap().collect::<Vec<_>>(), [1, 2, 3, 4, 5, -6]);
    assert_eq!((elements.get(6), elements.splat_value()), (None, None));
    assert_eq!((matrix.element_at(&[1, 0]), matrix.element_at(&[0, 3])), (Some(attr("4 : i8")), None));
    assert_eq!(elements.reshape(ty("vector<6xi8>")), Some(attr("dense<[1, 2, 3, 4, 5, -6]> : vector<6xi8>")));
    assert_eq!(elements.reshape(ty("tensor<5xi8>")), None);
    assert_eq!(elements.gather(ty("tensor<2xi8>"), [5, 0]), Some(attr("dense<[-6, 1]> : tensor<2xi8>")));
    assert_eq!(elements.bitcast(Type::UI8).unwrap().element_at(&[1, 2]), Some(attr("250 : ui8")));
    assert_eq!(
        elements.map(Type::I1, |value| Some(Attr::bool(value.as_i64()? != 0))),
        Some(attr("dense<true> : tensor<2x3xi1>"))
    );

    let sparse = attr("sparse<[[0, 1], [1, 0]], [5.0, 6.0]> : tensor<2x2xf32>");
    assert_eq!(sparse.element_at(&[1, 0]), Some(Attr::f32(6.0)));
    assert_eq!(sparse.element_at(&[1, 1]), Some(Attr::f32(0.0)));
}

#[test]
fn walking_and_replacing_take_each_shared_part_once() {
    let doubled = |leaf| (0..60).fold(leaf, |inner, _| Type::tuple(&[inner, inner]));
    let mut tuples = 0;
    doubled(Type::F16).walk(|part| tuples += usize::from(part != TypeOrAttr::Type(Type::F16)));
    assert_eq!(tuples, 60);
    assert_eq!((doubled(Type::F16).depth(), doubled(Type::F16).expanded_nodes()), (61, u32::MAX));

    let widen = |ty| (ty == Type::F16).then_some(Type::F32);
    assert!(doubled(Type::F16).replace(widen, |_| None) == doubled(Type::F32));
    assert_eq!(
        attr("{f = (memref<2xf16, 1>) -> f16, g = [@old, 1.0 : f16]}")
            .replace(widen, |part| part.as_flat_symbol().map(|_| attr("@new"))),
        attr("{f = (memref<2xf32, 1>) -> f32, g = [@new, 1.0 : f16]}")
    );
}

#[test]
fn a_location_is_placed_at_its_first_file_position() {
    let location = attr("loc(callsite(fused[\"name\", \"n\"(\"callee\":1:2)] at \"caller\":3:4))");
    assert_eq!(location.file_position(), Some((Name::new("callee"), 1, 2)));
    assert_eq!(attr("loc(\"name\")").file_position(), None);
}
