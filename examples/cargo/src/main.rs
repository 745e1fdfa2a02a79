//! Multiplies two ML-KEM polynomials with a generated kernel, and checks the result.

const Q: i16 = 3329;
type Poly = [i16; 256];

extern "C" {
    fn mlkem_polymul(out: *mut Poly, a: *const Poly, b: *const Poly);
}

/// The coefficients must lie in 0..Q, as the program's contract says.
fn multiply(a: &Poly, b: &Poly) -> Poly {
    #[cfg(target_arch = "x86_64")]
    assert!(is_x86_feature_detected!("avx2"), "these kernels need a CPU with AVX2");
    let mut out = [0; 256];
    // SAFETY: the CPU can run the kernel, which touches only these three arrays.
    unsafe { mlkem_polymul(&mut out, a, b) };
    out
}

fn main() {
    let a: Poly = std::array::from_fn(|i| 13 * i as i16 + 1);
    let x: Poly = std::array::from_fn(|i| i16::from(i == 1));

    // Each coefficient moves up one place, and the last comes round negated, since x^256 = -1.
    let product = multiply(&a, &x);
    assert_eq!(product[0], Q - a[255]);
    assert_eq!(product[1..], a[..255]);
    println!("a * x = {} + {} x + {} x^2 + ...", product[0], product[1], product[2]);
}
