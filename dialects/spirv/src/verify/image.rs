//! Which images an op works on, and the arguments of its image operands.

use terrace_api::prelude::*;

use super::expect_type;
use crate::constraints::{FLOAT, FLOATS, INTEGER, INTEGERS, SPIRV_TYPE, image_in};
use crate::enums::{Dim, ImageArrayed, ImageOperands, ImageSamplerUse, ImageSampling};
use crate::*;

/// How an op picks the level of detail.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Implicit,
    Explicit,
    /// By an integer, if at all.
    Fetched,
    None,
}

fn image_of(op: Op, ir: &Ir) -> ImageType {
    image_in(op.operand(ir, 0).ty(ir)).expect("the signature asks for an image")
}

fn has_levels(image: ImageType) -> bool {
    matches!(image.dim(), Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
        && image.sampling() == ImageSampling::SingleSampled
}

fn layer_count(image: ImageType) -> u32 {
    u32::from(image.arrayed() == ImageArrayed::Arrayed)
}

pub fn query_size(op: ImageQuerySizeOp, ir: &Ir) -> Result {
    let image = image_of(*op, ir);
    let sides = match image.dim() {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim2D | Dim::Cube | Dim::Rect => 2,
        Dim::Dim3D => 3,
        other => bail!("an image of dimensionality {other} has no size"),
    };
    let needs_level = has_levels(image) && image.sampler_use() == ImageSamplerUse::NeedSampler;
    ensure!(!needs_level, "the size of this texture depends on the level of detail");
    let (found, wanted) = (component_count(op.result(ir).ty(ir)), sides + layer_count(image));
    ensure!(found == wanted, "the size of this image has {wanted} components, not {found}");
    Ok(())
}

pub fn read(op: ImageReadOp, ir: &Ir) -> Result {
    storage_access(*op, ir, op.result(ir))
}

pub fn write(op: ImageWriteOp, ir: &Ir) -> Result {
    ensure!(image_of(*op, ir).dim() != Dim::SubpassData, "SubpassData cannot be written");
    storage_access(*op, ir, op.texel(ir))
}

fn storage_access(op: Op, ir: &Ir, texel: Value) -> Result {
    ensure!(
        image_of(op, ir).sampler_use() != ImageSamplerUse::NeedSampler,
        "the image cannot be NeedSampler"
    );
    access(op, ir, texel, Level::None)
}

pub fn fetch(op: ImageFetchOp, ir: &Ir) -> Result {
    let image = image_of(*op, ir);
    ensure!(image.dim() != Dim::Cube, "a Cube can only be sampled");
    ensure!(image.sampler_use() == ImageSamplerUse::NeedSampler, "the image must be NeedSampler");
    access(*op, ir, op.result(ir), Level::Fetched)
}

pub fn explicit_sample(op: ImageSampleExplicitLodOp, ir: &Ir) -> Result {
    let [lod, grad] =
        [ImageOperands::LOD, ImageOperands::GRAD].map(|flag| op.image_operands(ir).contains(flag));
    ensure!(lod != grad, "needs one of the image operands Lod and Grad");
    sample(*op, ir, Level::Explicit)
}

pub fn implicit_sample(op: Op, ir: &Ir) -> Result {
    sample(op, ir, Level::Implicit)
}

pub fn gather(op: Op, ir: &Ir) -> Result {
    let dim = image_of(op, ir).dim();
    ensure!(
        matches!(dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
        "the image must be Dim2D, Cube or Rect, not {dim}"
    );
    sample(op, ir, Level::None)
}

fn sample(op: Op, ir: &Ir, level: Level) -> Result {
    ensure!(image_of(op, ir).sampling() == ImageSampling::SingleSampled, "the image must be SingleSampled");
    access(op, ir, op.result(ir, 0), level)
}

/// Checks the texel, and the op's last group of operands against the flags that are its one attribute.
fn access(op: Op, ir: &Ir, texel: Value, level: Level) -> Result {
    let image = image_of(op, ir);
    expect_type("a component of the texel", texel.ty(ir).element_or_self(), image.element())?;
    let flags = op.attr_of(ir, Field::Attribute(0)).and_then(ImageOperands::from_attr).unwrap_or_default();
    let last_group = Field::Operands(op.def(ir).signature.operands.len() as u16 - 1);
    let mut arguments = op.iter_values_of(ir, last_group).map(|value| value.ty(ir));

    let lod = if level == Level::Fetched { INTEGER } else { FLOAT };
    let in_order = [
        (ImageOperands::BIAS, FLOAT, level == Level::Implicit && has_levels(image)),
        (ImageOperands::LOD, lod, matches!(level, Level::Explicit | Level::Fetched) && has_levels(image)),
        (ImageOperands::GRAD, FLOATS, level == Level::Explicit),
        (ImageOperands::GRAD, FLOATS, true),
        (ImageOperands::CONST_OFFSET, INTEGERS, true),
        (ImageOperands::OFFSET, INTEGERS, true),
        (ImageOperands::CONST_OFFSETS, SPIRV_TYPE, true),
        (ImageOperands::SAMPLE, INTEGER, image.sampling() == ImageSampling::MultiSampled),
        (ImageOperands::MIN_LOD, FLOAT, true),
        (ImageOperands::MAKE_TEXEL_AVAILABLE, INTEGER, true),
        (ImageOperands::MAKE_TEXEL_VISIBLE, INTEGER, true),
        (ImageOperands::OFFSETS, SPIRV_TYPE, true),
    ];
    for (flag, constraint, is_allowed) in in_order.into_iter().filter(|&(flag, ..)| flags.contains(flag)) {
        ensure!(is_allowed, "cannot have the image operand {flag} on {}", *image);
        let ty = arguments.next().ok_or_else(|| error!("the image operand {flag} lacks an argument"))?;
        ensure!(
            (constraint.accepts)(ty),
            "an argument of {flag} must be {}, but is {ty}",
            constraint.summary
        );
        if flag == ImageOperands::GRAD {
            let wanted = component_count(op.operand(ir, 1).ty(ir)) - layer_count(image);
            ensure!(component_count(ty) == wanted, "a gradient must have {wanted} components, but is {ty}");
        }
    }
    ensure!(arguments.len() == 0, "has {} more arguments than its image operands take", arguments.len());
    Ok(())
}
