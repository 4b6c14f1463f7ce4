#include "system/multiply_add.hpp"

#include <bit>
#include <cstdint>

// MinGW's std::fma rounds more than once, which would blame every GPU for a wrong result. This is the method of Boldo
// and Melquiond: the parts are added exactly, and the small ones rounded to odd, which a second rounding cannot spoil.
namespace cuquery {
namespace {

/// A number as the nearest double and what that leaves out.
struct Exact {
  double rounded;
  double rest;
};

Exact exactSum(double a, double b) {
  const double sum = a + b;
  const double partOfB = sum - a;
  return {sum, (a - (sum - partOfB)) + (b - partOfB)};
}

/// Two halves of 26 bits, whose products are exact.
Exact halvesOf(double number) {
  const double scaled = number * ((1 << 27) + 1);
  const double high = scaled - (scaled - number);
  return {high, number - high};
}

Exact exactProduct(double a, double b) {
  const auto [aHigh, aLow] = halvesOf(a);
  const auto [bHigh, bLow] = halvesOf(b);
  const double product = a * b;
  return {product, aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow};
}

double roundedToOdd(Exact number) {
  const auto bits = std::bit_cast<std::uint64_t>(number.rounded);
  if (number.rest == 0 || bits % 2 == 1) return number.rounded;
  const bool isLarger = (number.rest > 0) == (number.rounded > 0);
  return std::bit_cast<double>(isLarger ? bits + 1 : bits - 1);
}

}  // namespace

float fusedMultiplyAdd(float a, float b, float c) {
  return static_cast<float>(roundedToOdd(exactSum(double{a} * b, c)));
}

double fusedMultiplyAdd(double a, double b, double c) {
  const Exact product = exactProduct(a, b);
  const Exact sum = exactSum(c, product.rounded);
  return sum.rounded + roundedToOdd(exactSum(sum.rest, product.rest));
}

}  // namespace cuquery
