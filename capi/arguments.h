#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <string_view>
#include <vector>

#include "status.h"

// Checks of what a caller passes, and structs of whatever size the caller was compiled with.
namespace foodtrack::capi {

template <typename T>
T& Require(T* pointer, std::string_view name) {
  if (pointer == nullptr) Refuse("{} is NULL", name);
  return *pointer;
}

inline const char* RequireText(const char* text, std::string_view name) {
  return &Require(text, name);
}

/// The library indexes its arrays with `int`.
inline void RequireCount(std::size_t count, std::string_view name) {
  if (count > std::numeric_limits<int>::max()) Refuse("{} cannot have {} entries", name, count);
}

inline void RequireArray(const void* array, std::size_t count, std::string_view name) {
  RequireCount(count, name);
  if (array == nullptr && count > 0) Refuse("{} is NULL, but should have {} entries", name, count);
}

template <typename List>
auto& At(List& list, std::size_t index, std::string_view name) {
  if (index >= list.size()) Refuse("there is no {} {} among {}", name, index, list.size());
  return list[index];
}

/// For the C constants that count from 0 as a C++ enumeration does.
template <typename Enum>
Enum ToEnum(std::int32_t value, Enum last, std::string_view name) {
  if (value < 0 || value > static_cast<int>(last))
    Refuse("{} is {}, which is unknown", name, value);
  return static_cast<Enum>(value);
}

/// Every release's size is a multiple of a pointer's. Exactly one pointer's is `sizeof` misapplied,
/// and a huge one was never set.
template <typename Struct>
std::size_t SizeOf(const Struct* given, std::string_view name) {
  constexpr std::size_t kLargest = 4096;
  Require(given, name);
  std::size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size <= sizeof size || size % sizeof size != 0 || size > kLargest) {
    Refuse("{}->struct_size is {}, but must be the size of the struct, here {}", name, size,
           sizeof(Struct));
  }
  return size;
}

/// Fields that an older caller lacks are zero. A newer caller may not use those that we lack.
template <typename Struct>
Struct Read(const Struct* given, std::string_view name) {
  const std::size_t size = SizeOf(given, name);
  const std::size_t shared = std::min(size, sizeof(Struct));
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  Struct ours{};
  std::memcpy(&ours, bytes, shared);
  bool unknown = std::any_of(bytes + shared, bytes + size, [](auto byte) { return byte != 0; });
  if constexpr (requires { ours.reserved; }) unknown |= ours.reserved != 0;
  if (unknown) Refuse("{} sets a field that FoodTrack {} does not know", name, ft_version());
  return ours;
}

template <typename Struct>
Struct ReadOrDefault(const Struct* given, std::string_view name) {
  return given != nullptr ? Read(given, name) : Struct{};
}

/// The entries lie as far apart as the first says that it is large.
template <typename Struct>
std::vector<Struct> ReadArray(const Struct* first, std::size_t count, std::string_view name) {
  RequireArray(first, count, name);
  std::vector<Struct> entries;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t size = SizeOf(first, name);
    const auto* entry =
        reinterpret_cast<const Struct*>(reinterpret_cast<const char*>(first) + i * size);
    if (SizeOf(entry, name) != size) Refuse("the entries of {} differ in struct_size", name);
    entries.push_back(Read(entry, name));
  }
  return entries;
}

/// Fills as much as the caller has room for, with zeros for what we lack.
template <typename Struct>
void Write(Struct ours, Struct* given, std::string_view name) {
  const std::size_t size = SizeOf(given, name);
  ours.struct_size = size;
  std::memset(given, 0, size);
  std::memcpy(given, &ours, std::min(size, sizeof(Struct)));
}

template <typename Struct>
void WriteIfWanted(const Struct& ours, Struct* given, std::string_view name) {
  if (given != nullptr) Write(ours, given, name);
}

}  // namespace foodtrack::capi
