#include "system/multiply_add.hpp"

#include <cmath>

namespace cuquery {

float fusedMultiplyAdd(float a, float b, float c) { return std::fma(a, b, c); }

double fusedMultiplyAdd(double a, double b, double c) { return std::fma(a, b, c); }

}  // namespace cuquery
