//! Each complex function in terms of real ones, without branches. Special values follow Annex G of C.

use super::formula::{Operand, Term};

const INFINITY: f64 = f64::INFINITY;

/// The real and the imaginary part.
pub type Complex<'f> = [Term<'f>; 2];

fn has_infinity([x, y]: Complex<'_>) -> Term<'_> {
    x.infinite() | y.infinite()
}

fn is_zero([x, y]: Complex<'_>) -> Term<'_> {
    x.equals(0.0) & y.equals(0.0)
}

fn except<'f>(usual: Complex<'f>, condition: Term<'f>, special: [impl Operand<'f>; 2]) -> Complex<'f> {
    [0, 1].map(|part| usual[part].except(condition, special[part]))
}

/// The magnitudes of the parts, the greater first, and the lesser over the greater.
fn proportions([x, y]: Complex<'_>) -> [Term<'_>; 3] {
    let (large, small) = (x.abs().max(y.abs()), x.abs().below(y.abs()).select(x.abs(), y.abs()));
    [large, small, large.equals(small).select(1.0, small / large)]
}

pub fn abs(z: Complex<'_>) -> Term<'_> {
    let [large, _, ratio] = proportions(z);
    (large * (ratio * ratio + 1.0).sqrt()).except(has_infinity(z), INFINITY)
}

pub fn angle([x, y]: Complex<'_>) -> Term<'_> {
    y.atan2(x)
}

pub fn sign(z: Complex<'_>) -> Complex<'_> {
    let [large, _, ratio] = proportions(z);
    let length = (ratio * ratio + 1.0).sqrt();
    z.map(|part| is_zero(z).select(part, (part / large).except(part.infinite(), part.signed(1.0)) / length))
}

pub fn multiply<'f>([a, b]: Complex<'f>, [c, d]: Complex<'f>) -> Complex<'f> {
    [a * c - b * d, b * c + a * d]
}

fn times_conjugate<'f>([a, b]: Complex<'f>, [c, d]: Complex<'f>) -> Complex<'f> {
    [a * c + b * d, b * c - a * d]
}

/// The textbook quotient, which overflows where the square of the divisor does.
pub fn divide_directly<'f>(z: Complex<'f>, w @ [c, d]: Complex<'f>) -> Complex<'f> {
    times_conjugate(z, w).map(|part| part / (c * c + d * d))
}

fn largest_part<'f>(z: Complex<'f>, w: Complex<'f>) -> Term<'f> {
    proportions(z)[0].max(proportions(w)[0])
}

/// Smith's quotient, on halved operands if a sum of their parts could overflow.
pub fn divide<'f>(z: Complex<'f>, w: Complex<'f>) -> Complex<'f> {
    let scale = largest_part(z, w).above(2f64.powi(126)).select(0.5, 1.0);
    let [[a, b], [c, d]] = [z, w].map(|number| number.map(|part| part * scale));
    let is_steep = c.abs().below(d.abs());
    let (large, small) = (is_steep.select(d, c), is_steep.select(c, d));
    let ratio = small / large;
    let numerator =
        [is_steep.select(a * ratio + b, a + b * ratio), is_steep.select(b * ratio - a, b - a * ratio)];
    let quotient = numerator.map(|part| part / (large + small * ratio));

    let is_lost = quotient[0].nan() & quotient[1].nan();
    let is_finite = |[x, y]: Complex<'f>| x.finite() & y.finite();
    let direction = |number: Complex<'f>| number.map(|part| part.infinite().select(1.0, 0.0).copysign(part));
    // A later case takes precedence.
    [
        (has_infinity(z) & is_finite(w), times_conjugate(direction(z), w).map(|part| part * INFINITY)),
        (has_infinity(w) & is_finite(z), times_conjugate(z, direction(w)).map(|part| part.signed(0.0))),
        (is_zero(w), z.map(|part| part * w[0].signed(INFINITY))),
    ]
    .into_iter()
    .fold(quotient, |usual, (condition, special)| except(usual, is_lost & condition, special))
}

pub fn sqrt(z @ [x, y]: Complex<'_>) -> Complex<'_> {
    // Scaling by an even power of two keeps the sum below clear of overflow and of subnormal numbers.
    let is_tiny = proportions(z)[0].below(2f64.powi(-100));
    let scaled = z.map(|part| part * is_tiny.select(2f64.powi(120), 0.25));
    let large = ((scaled[0].abs() + abs(scaled)) * 0.5).sqrt() * is_tiny.select(2f64.powi(-60), 2.0);
    let small = is_zero(z).select(0.0, y.abs() / (large + large));
    let is_left = x.below(0.0);
    let root = [is_left.select(small, large), is_left.select(large, small).copysign(y)];
    except(root, y.infinite(), [y.abs(), y])
}

pub fn rsqrt(z: Complex<'_>) -> Complex<'_> {
    let root @ [x, y] = sqrt(z);
    let [re, im] = [x, -y].map(|part| part / abs(root) / abs(root));
    except([re.except(is_zero(z), INFINITY), im], has_infinity(z), [x.signed(0.0), (-y).signed(0.0)])
}

/// `factor * growth`. Where `growth` alone overflows, it is taken as `weight * exp(exponent)` in two halves.
fn grow<'f>(factor: Term<'f>, growth: Term<'f>, exponent: Term<'f>, weight: f64) -> Term<'f> {
    let half = (exponent * 0.5).exp();
    let product = growth.infinite().select(factor * (half * weight).copysign(growth) * half, factor * growth);
    factor.equals(0.0).select(factor * growth.signed(1.0), product)
}

pub fn exp([x, y]: Complex<'_>) -> Complex<'_> {
    let [re, im] = [y.cos(), y.sin()].map(|factor| grow(factor, x.exp(), x, 1.0));
    let has_no_angle = x.infinite() & y.sin().nan();
    [re.except(has_no_angle, x.exp()), im.except(has_no_angle & x.below(0.0), 0.0)]
}

pub fn expm1(z @ [x, y]: Complex<'_>) -> Complex<'_> {
    let ([re, im], sine) = (exp(z), (y * 0.5).sin());
    [x.abs().below(1.0).select(x.exp_m1() * y.cos() - sine * sine * 2.0, re - 1.0), im]
}

pub fn log(z: Complex<'_>) -> Complex<'_> {
    let [large, small, ratio] = proportions(z);
    let is_near_one = large.above(0.5) & large.below(2.0);
    let excess = is_near_one.select((large - 1.0) * (large + 1.0) + small * small, ratio * ratio);
    let re = is_near_one.select(0.0, large.ln()) + excess.ln_1p() * 0.5;
    [re.except(has_infinity(z), INFINITY), angle(z)]
}

pub fn log1p([x, y]: Complex<'_>) -> Complex<'_> {
    let [re, im] = log([x + 1.0, y]);
    let is_small = x.abs().below(0.5) & y.abs().below(0.5);
    [is_small.select((x * (x + 2.0) + y * y).ln_1p() * 0.5, re), im]
}

/// `even * cosh(y) + i odd * sinh(y)`.
fn hyperbolic<'f>(even: Term<'f>, odd: Term<'f>, y: Term<'f>) -> Complex<'f> {
    [
        grow(even, y.cosh(), y.abs(), 0.5),
        grow(odd, y.sinh(), y.abs(), 0.5).except(odd.nan() & y.equals(0.0), y),
    ]
}

pub fn sin([x, y]: Complex<'_>) -> Complex<'_> {
    let [re, im] = hyperbolic(x.sin(), x.cos(), y);
    [re, im.except(x.sin().nan() & y.infinite(), y)]
}

pub fn cos([x, y]: Complex<'_>) -> Complex<'_> {
    let [re, im] = hyperbolic(x.cos(), -x.sin(), y);
    [re.except(x.sin().nan() & y.infinite(), INFINITY), im]
}

/// Kahan's formula, and its limit where the real part rounds to 1.
pub fn tanh([x, y]: Complex<'_>) -> Complex<'_> {
    let (tangent, sinh) = (y.tan(), x.sinh());
    let secant_squared = tangent * tangent + 1.0;
    let divisor = secant_squared * sinh * sinh + 1.0;
    let is_far = x.abs().above(f64::from(x.precision()) * 0.35 + 1.0);
    let re = is_far
        .select(x.signed(1.0).except(tangent.nan(), tangent), secant_squared * x.cosh() * sinh / divisor);
    let im = is_far.select(tangent / secant_squared * 4.0 * (x.abs() * -2.0).exp(), tangent / divisor);
    let usual = [re.except(x.equals(0.0), x), im.except(y.equals(0.0), y)];
    except(usual, x.infinite() & tangent.nan(), [x.signed(1.0), y.signed(0.0)])
}

pub fn tan([x, y]: Complex<'_>) -> Complex<'_> {
    let [re, im] = tanh([-y, x]);
    [im, -re]
}

/// The principal power. A negative power of zero has no direction, and is NaN.
pub fn pow<'f>(z @ [x, y]: Complex<'f>, w @ [c, d]: Complex<'f>) -> Complex<'f> {
    let ([log_length, angle], is_real) = (log(z), d.equals(0.0));
    let phase = is_real.select(c * angle, c * angle + d * log_length);
    let general = exp([c * log_length - d * angle, phase]);
    // The exponential magnifies the rounding error of a logarithm, which a real power avoids.
    let length = abs(z).powf(c);
    let is_direct = is_real & length.finite() & abs(z).finite();
    let re = is_direct.select(length * phase.cos(), general[0]);
    let im = is_direct.select(length * phase.sin(), general[1]);
    let [re, im] = except([re, im], is_zero(z) & c.below(0.0), [f64::NAN; 2]);
    let is_one = is_zero(w) | (x.equals(1.0) & y.equals(0.0));
    [is_one.select(1.0, re), is_one.select(0.0, im)]
}

/// `-i log((x + iy) / sqrt(x² + y²))`, on operands scaled so that their squares are in range.
pub fn atan2<'f>(y: Complex<'f>, x: Complex<'f>) -> Complex<'f> {
    let scale = largest_part(y, x);
    let [y, x] = [y, x].map(|number| number.map(|part| part / scale));
    let (y_squared, x_squared) = (multiply(y, y), multiply(x, x));
    let length = sqrt([0, 1].map(|part| x_squared[part] + y_squared[part]));
    let [re, im] = log(divide([x[0] - y[1], x[1] + y[0]], length));
    [im, -re]
}
