//! The arithmetic of the model, on plain slices.

/// A view of numbers as rows and columns.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    numbers: &'a [f32],
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a> Matrix<'a> {
    /// All of `numbers`, row after row.
    pub fn new(numbers: &'a [f32], columns: usize) -> Self {
        Self::spaced(numbers, numbers.len() / columns, columns, columns)
    }

    /// With rows that start `row_step` apart.
    pub fn spaced(numbers: &'a [f32], rows: usize, columns: usize, row_step: usize) -> Self {
        assert!(fits(numbers.len(), rows, columns, row_step));
        Self { numbers, rows, columns, row_step, column_step: 1 }
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, row_step: self.column_step, column_step: self.row_step, ..self }
    }

    /// Adds `self × right` to `sum`, whose rows start `row_step` apart.
    #[allow(unsafe_code, reason = "the gemm crate takes only pointers")]
    pub fn add_product(self, right: Self, sum: &mut [f32], row_step: usize) {
        assert!(self.columns == right.rows && fits(sum.len(), self.rows, right.columns, row_step));
        // SAFETY: `fits` holds for all three, so every place that gemm reads or writes is inside its slice. `sum` is
        // borrowed alone, and its rows do not overlap.
        unsafe {
            gemm::gemm(
                self.rows,
                right.columns,
                self.columns,
                sum.as_mut_ptr(),
                1,
                row_step.cast_signed(),
                true,
                self.numbers.as_ptr(),
                self.column_step.cast_signed(),
                self.row_step.cast_signed(),
                right.numbers.as_ptr(),
                right.column_step.cast_signed(),
                right.row_step.cast_signed(),
                1.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

fn fits(length: usize, rows: usize, columns: usize, row_step: usize) -> bool {
    let end = rows.saturating_sub(1).saturating_mul(row_step).saturating_add(columns);
    columns <= row_step && (rows == 0 || end <= length)
}

/// In eight sums, which the compiler can keep in one register.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f32>() + left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum::<f32>()
}

pub fn add(sum: &mut [f32], other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

/// The softmax of `numbers × scale`.
pub fn softmax(numbers: &mut [f32], scale: f32) {
    let greatest = numbers.iter().copied().fold(f32::MIN, f32::max);
    numbers.iter_mut().for_each(|number| *number = ((*number - greatest) * scale).exp());
    let sum: f32 = numbers.iter().sum();
    numbers.iter_mut().for_each(|number| *number /= sum);
}

/// With erf by formula 7.1.28 of Abramowitz and Stegun. It has no branch, so it is done for several numbers at once.
pub fn gelu(number: f32) -> f32 {
    const FACTORS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let distance = number.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let mut power = FACTORS.iter().fold(0.0, |sum, factor| sum * distance + factor);
    for _ in 0..4 {
        power *= power;
    }
    0.5 * (number + number.abs() * (1.0 - 1.0 / power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_added_to_its_own_places_only() {
        let left = Matrix::spaced(&[1.0, 2.0, 99.0, 3.0, 4.0], 2, 2, 3);
        let mut sum = [0.5; 5];
        left.add_product(Matrix::new(&[5.0, 6.0, 7.0, 8.0], 2).transposed(), &mut sum, 3);
        assert_eq!(sum, [17.5, 23.5, 0.5, 39.5, 53.5]);
    }

    #[test]
    fn gelu_is_a_number_times_its_normal_probability() {
        for (number, exact) in [(-1e6, 0.0), (-2.0, -0.045_500_3), (0.0, 0.0), (1.0, 0.841_344_7), (1e6, 1e6)] {
            assert!((gelu(number) - exact).abs() < 1e-5, "{number}");
        }
    }
}
