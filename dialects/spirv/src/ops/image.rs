//! Reading, writing and sampling images.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::ImageOperands;
use crate::syntax::IMAGE_OPERANDS;
use crate::verify::image as verify;

fn plain_image(sampled_image: Type) -> Option<Type> {
    image_in(sampled_image).map(Type::from)
}

ops! { dialect "spirv" as IMAGE_OPS;
    /// The image in a sampled image.
    ImageOp = "Image" {
        operands(sampled_image: SAMPLED_IMAGE) results(result: IMAGE) derive(result = plain_image(sampled_image))
        traits(Pure) format(sampled_image attr_dict ":" type(sampled_image))
    }
    /// The size of an image without levels of detail.
    ImageQuerySizeOp = "ImageQuerySize" {
        operands(image: IMAGE) results(result: INTEGERS) traits(Pure) verify(verify::query_size)
        format(image attr_dict ":" type(image) "->" type(result))
    }
    /// Reads a texel of a storage image.
    ImageReadOp = "ImageRead" {
        operands(image: IMAGE, coordinate: NUMBERS, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) results(result: NUMBERS) verify(verify::read)
        format(
            image "," coordinate custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(image) "," type(coordinate) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
    /// Writes a texel of a storage image.
    ImageWriteOp = "ImageWrite" {
        operands(image: IMAGE, coordinate: NUMBERS, texel: NUMBERS, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) verify(verify::write)
        format(
            image "," coordinate "," texel custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(image) "," type(coordinate) "," type(texel) ("," type(operand_arguments)^)?
        )
    }
    /// Reads a texel of a texture, without filtering.
    ImageFetchOp = "ImageFetch" {
        operands(image: IMAGE, coordinate: INTEGERS, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) results(result: FOUR_NUMBERS) verify(verify::fetch)
        format(
            image "," coordinate custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(image) "," type(coordinate) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
    /// Samples at a level of detail that is given, or that follows from given gradients.
    ImageSampleExplicitLodOp = "ImageSampleExplicitLod" {
        operands(sampled_image: SAMPLED_IMAGE, coordinate: NUMBERS, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: ImageOperands) results(result: FOUR_NUMBERS) verify(verify::explicit_sample)
        format(
            sampled_image "," coordinate custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(sampled_image) "," type(coordinate) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
    /// Samples at the level of detail that neighbouring invocations imply.
    ImageSampleImplicitLodOp = "ImageSampleImplicitLod" {
        operands(sampled_image: SAMPLED_IMAGE, coordinate: FLOATS, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) results(result: FOUR_NUMBERS) verify(verify::implicit_sample)
        format(
            sampled_image "," coordinate custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(sampled_image) "," type(coordinate) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
    /// Samples at a projected coordinate, and compares with a depth.
    ImageSampleProjDrefImplicitLodOp = "ImageSampleProjDrefImplicitLod" {
        operands(sampled_image: SAMPLED_IMAGE, coordinate: NUMBERS, dref: F32, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) results(result: NUMBER) verify(verify::implicit_sample)
        format(
            sampled_image "," coordinate "," dref custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(sampled_image) "," type(coordinate) "," type(dref) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
    /// Compares four neighbouring texels with a depth.
    ImageDrefGatherOp = "ImageDrefGather" {
        operands(sampled_image: SAMPLED_IMAGE, coordinate: FLOATS, dref: F32, operand_arguments: variadic SPIRV_TYPE)
        attributes(image_operands: optional ImageOperands) results(result: FOUR_NUMBERS) traits(Pure) verify(verify::gather)
        format(
            sampled_image "," coordinate "," dref custom(IMAGE_OPERANDS, image_operands) ("," operand_arguments^)? attr_dict
            ":" type(sampled_image) "," type(coordinate) "," type(dref) ("," type(operand_arguments)^)? "->" type(result)
        )
    }
}
