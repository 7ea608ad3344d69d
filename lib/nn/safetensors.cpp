#include "nn/safetensors.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/from_file.h>
#include <c10/util/safe_numerics.h>

#include <cstdint>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "foodtrack/error.h"

namespace foodtrack::nn {
namespace {

constexpr std::uint64_t kLengthBytes = 8;  // The file opens with the length of its JSON header.

at::ScalarType ParseType(const std::string& name) {
  static const std::map<std::string, at::ScalarType> kTypes = {
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf},  {"BF16", at::kBFloat16},
      {"I64", at::kLong},   {"I32", at::kInt},   {"I16", at::kShort}, {"I8", at::kChar},
      {"U8", at::kByte},    {"BOOL", at::kBool}};
  const auto found = kTypes.find(name);
  if (found == kTypes.end()) throw std::runtime_error("it has the unknown type " + name);
  return found->second;
}

at::Tensor ViewTensor(const std::string& name, const nlohmann::json& entry,
                      const at::Tensor& payload) {
  const at::ScalarType type = ParseType(entry.at("dtype"));
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
  if (end > static_cast<std::uint64_t>(payload.numel())) {
    throw std::runtime_error(std::format("it is truncated: {} ends at byte {} of data, out of {}",
                                         name, end, payload.numel()));
  }
  std::uint64_t bytes = at::elementSize(type);
  bool overflows = false;
  for (const std::uint64_t size : shape) overflows |= c10::mul_overflows(bytes, size, &bytes);
  if (overflows || begin > end || bytes != end - begin) {
    throw std::runtime_error(std::format("{} has the shape {}, which does not fit bytes {} to {}",
                                         name, entry.at("shape").dump(), begin, end));
  }
  return at::from_blob(payload.data_ptr<std::uint8_t>() + begin, shape, [payload](void*) {}, type);
}

std::map<std::string, at::Tensor> MapTensors(const std::filesystem::path& path) {
  const std::uint64_t size = std::filesystem::file_size(path);
  if (size < kLengthBytes) {
    throw std::runtime_error(std::format("it is truncated: it has only {} bytes", size));
  }
  const at::Tensor file = at::from_file(path.string(), /*shared=*/false, size, at::kByte);
  const std::uint8_t* bytes = file.const_data_ptr<std::uint8_t>();
  std::uint64_t length = 0;
  std::memcpy(&length, bytes, kLengthBytes);
  if (length > size - kLengthBytes) {
    throw std::runtime_error(std::format(
        "it is truncated or not safetensors: it has {} bytes, but a header of {}", size, length));
  }
  const auto header = nlohmann::json::parse(bytes + kLengthBytes, bytes + kLengthBytes + length);
  const at::Tensor payload = file.slice(0, kLengthBytes + length);
  std::map<std::string, at::Tensor> tensors;
  for (const auto& [name, entry] : header.items()) {
    if (name != "__metadata__") tensors[name] = ViewTensor(name, entry, payload);
  }
  return tensors;
}

}  // namespace

Safetensors::Safetensors(std::filesystem::path path) : path_(std::move(path)) {
  try {
    tensors_ = MapTensors(path_);
  } catch (const c10::Error& error) {
    Reject(error.what_without_backtrace());
  } catch (const std::exception& error) {
    Reject(error.what());
  }
}

at::Tensor Safetensors::Get(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) Reject("it has no tensor " + name);
  return found->second;
}

at::Tensor Safetensors::Get(const std::string& name, at::IntArrayRef shape) const {
  at::Tensor tensor = Get(name);
  if (tensor.sizes() != shape) {
    Reject(c10::str(name, " should have the shape ", shape, " but has ", tensor.sizes()));
  }
  return tensor;
}

void Safetensors::Reject(const std::string& reason) const {
  throw Error(ErrorCode::kModelUnavailable,
              std::format("cannot use the weights in {}: {}", path_.string(), reason));
}

}  // namespace foodtrack::nn
