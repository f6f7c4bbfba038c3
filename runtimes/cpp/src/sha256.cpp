#include "sha256.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <vector>

namespace ustk {
namespace {

constexpr size_t kBlock = 64, kChunk = 1024 * kBlock;
using State = std::array<uint32_t, 8>;

// The standard's constants are the first 32 bits after the point, in roots of the first primes.
template <size_t N>
std::array<uint32_t, N> roots_of_primes(double degree) {
  std::array<uint32_t, N> bits;
  for (size_t found = 0, number = 2; found < N; ++number) {
    size_t divisor = 2;
    while (number % divisor) ++divisor;
    if (divisor == number)
      bits[found++] = std::ldexp(std::fmod(std::pow(number, 1 / degree), 1), 32);
  }
  return bits;
}

uint32_t rotated(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }

void compress(State& state, const uint8_t* block) {
  static const auto constants = roots_of_primes<64>(3);
  uint32_t words[64];
  for (int i = 0; i < 16; ++i, block += 4) {
    words[i] = uint32_t{block[0]} << 24 | block[1] << 16 | block[2] << 8 | block[3];
  }
  for (int i = 16; i < 64; ++i) {
    const uint32_t far = words[i - 15], near = words[i - 2];
    words[i] = words[i - 16] + (rotated(far, 7) ^ rotated(far, 18) ^ far >> 3) + words[i - 7] +
               (rotated(near, 17) ^ rotated(near, 19) ^ near >> 10);
  }
  auto [a, b, c, d, e, f, g, h] = state;
  for (int i = 0; i < 64; ++i) {
    const uint32_t first = h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) +
                           ((e & f) ^ (~e & g)) + constants[i] + words[i];
    const uint32_t second =
        (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  const State change{a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; ++i) state[i] += change[i];
}

}  // namespace

std::string sha256(std::istream& stream) {
  State state = roots_of_primes<8>(2);
  std::vector<uint8_t> chunk(kChunk + 2 * kBlock);
  uint64_t bits = 0;
  for (bool last = false; !last;) {
    size_t size = stream.read(reinterpret_cast<char*>(chunk.data()), kChunk).gcount();
    bits += 8 * size;
    if ((last = size < kChunk)) {
      chunk[size++] = 0x80;
      while (size % kBlock != kBlock - sizeof bits) chunk[size++] = 0;
      for (int shift = 56; shift >= 0; shift -= 8) chunk[size++] = bits >> shift;
    }
    for (size_t start = 0; start < size; start += kBlock) compress(state, &chunk[start]);
  }
  std::ostringstream digits;
  digits.imbue(std::locale::classic());
  for (uint32_t word : state) digits << std::hex << std::setw(8) << std::setfill('0') << word;
  return digits.str();
}

std::string sha256(const std::string& text) {
  std::istringstream stream(text);
  return sha256(stream);
}

}  // namespace ustk
