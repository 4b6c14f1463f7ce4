#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

// A sweep tries a seeded sample of its cases. CUQUERY_SWEEP=all tries them all, and a number is another seed.

bool sweepsAll();
std::mt19937 seededRandom();

/// How many cases take as long in this build as `count` do in a plain one.
std::size_t affordable(std::size_t count);

/// Deals cases in a shuffled order, so that each comes up once before any comes up again.
template <class Case>
class Deck {
 public:
  explicit Deck(std::vector<Case> cases, std::mt19937& random) : cases_(std::move(cases)) {
    std::ranges::shuffle(cases_, random);
  }

  std::vector<Case> deal(std::size_t count) {
    if (sweepsAll() || count >= cases_.size()) return cases_;
    std::vector<Case> hand;
    while (hand.size() < count) hand.push_back(cases_[next_++ % cases_.size()]);
    return hand;
  }

 private:
  std::vector<Case> cases_;
  std::size_t next_ = 0;
};

/// Under qemu or Wine.
bool isEmulated();

/// All the cases, but a fifth of them under an emulator, which is there to show that the code is portable.
template <class Case>
std::vector<Case> fewerIfEmulated(std::vector<Case> cases) {
  std::mt19937 random = seededRandom();
  const std::size_t count = isEmulated() ? (cases.size() + 4) / 5 : cases.size();
  return Deck(std::move(cases), random).deal(count);
}

template <class Case>
void append(std::vector<Case>& cases, const std::vector<Case>& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}
