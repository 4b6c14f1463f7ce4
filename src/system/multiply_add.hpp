#pragma once

namespace cuquery {

/// `a * b + c` with a single rounding, as a GPU computes it. Nothing may overflow or underflow.
float fusedMultiplyAdd(float a, float b, float c);
double fusedMultiplyAdd(double a, double b, double c);

}  // namespace cuquery
