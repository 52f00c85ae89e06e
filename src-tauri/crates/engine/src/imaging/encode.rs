use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use turbojpeg::{Compressor, PixelFormat, Subsamp};

use super::Canvas;
use crate::geometry::Size;
use crate::{Error, Result};

/// As base64 this leaves room for text in a result of 1 MB.
const MAX_BYTES: usize = 700_000;
/// The first is the norm. Only noise needs the others to fit.
const QUALITIES: [i32; 5] = [80, 60, 40, 20, 5];

/// Keeps its buffers from one image to the next.
#[derive(Default)]
pub(crate) struct Encoder {
    resizer: Resizer,
    resized: Vec<u8>,
}

impl Encoder {
    pub(crate) fn jpeg(&mut self, canvas: &Canvas, size: Size) -> Result<Vec<u8>> {
        let pixels = if size == canvas.area().size() { canvas.bytes() } else { self.resize(canvas, size)? };
        let (width, height) = (size.width as usize, size.height as usize);
        let image = turbojpeg::Image { pixels, width, pitch: width * 4, height, format: PixelFormat::BGRX };
        let mut compressor = Compressor::new().map_err(failed)?;
        compressor.set_subsamp(Subsamp::Sub2x2).map_err(failed)?;
        for quality in QUALITIES {
            compressor.set_quality(quality).map_err(failed)?;
            let jpeg = compressor.compress_to_vec(image).map_err(failed)?;
            if jpeg.len() <= MAX_BYTES {
                return Ok(jpeg);
            }
        }
        Err(Error::failed("The image does not fit in a result of 1 MB. Lower imageLimits in the config."))
    }

    fn resize(&mut self, canvas: &Canvas, size: Size) -> Result<&[u8]> {
        let native = canvas.area().size();
        let source =
            ImageRef::new(native.width, native.height, canvas.bytes(), PixelType::U8x4).map_err(failed)?;
        self.resized.resize(size.width as usize * size.height as usize * 4, 0);
        let mut target = Image::from_slice_u8(size.width, size.height, &mut self.resized, PixelType::U8x4)
            .map_err(failed)?;
        // Hamming costs the same as bilinear and keeps small text sharper.
        let options =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming)).use_alpha(false);
        self.resizer.resize(&source, &mut target, &options).map_err(failed)?;
        Ok(&self.resized)
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("The image could not be encoded: {error}."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;
    use crate::imaging::Pixels;

    #[test]
    fn a_screen_full_of_noise_stays_within_the_byte_limit() {
        let area = Rect::new(0, 0, 1430, 804);
        let noise = std::iter::successors(Some(1u32), |x| {
            Some(x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
        });
        let bytes: Vec<u8> =
            noise.map(|x| if x >> 31 == 0 { 0 } else { 255 }).take(area.area() as usize * 4).collect();
        let mut canvas = Canvas::default();
        canvas.reuse_for(area);
        canvas.draw(&Pixels { bytes: &bytes, area, translucent: false }, &area.into());
        let jpeg = Encoder::default().jpeg(&canvas, area.size()).unwrap();
        assert!(jpeg.len() <= MAX_BYTES);
        assert_eq!(turbojpeg::read_header(&jpeg).unwrap().width, 1430);
    }
}
