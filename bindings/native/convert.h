#pragma once

#include <pybind11/pybind11.h>

#include <Eigen/Core>
#include <array>
#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The library's values are plain dataclasses in Python, and are converted at each crossing.
namespace foodtrack::python {

namespace py = pybind11;

/// Has `To(T)`, which gives a Python object, and `From(value, name)`, whose errors start with name.
template <typename T>
struct Convert;

template <typename T>
py::object ToPython(T&& value) {
  return Convert<std::remove_cvref_t<T>>::To(std::forward<T>(value));
}

template <typename T>
T FromPython(py::handle value, const std::string& name) {
  return Convert<T>::From(value, name);
}

/// Raises the TypeError "NAME must be EXPECTED, not VALUE".
[[noreturn]] void RefuseType(py::handle value, const std::string& name, std::string_view expected);
/// Throws `ErrorCode::kBadInput`.
[[noreturn]] void RefuseValue(const std::string& name, const std::string& problem);

/// A public name of the package.
py::object Package(const char* name);

/// The members of a list, a tuple, an array or any other iterable but text.
py::list ListOf(py::handle value, const std::string& name);

template <typename T>
  requires std::is_arithmetic_v<T>
struct Convert<T> {
  static py::object To(T value) { return py::cast(value); }
  static T From(py::handle value, const std::string& name) {
    py::detail::make_caster<T> caster;
    if (caster.load(value, /*convert=*/std::floating_point<T>)) return caster;
    RefuseType(value, name,
               std::same_as<T, bool> ? "True or False"
               : std::integral<T>    ? "a whole number"
                                     : "a number");
  }
};

template <>
struct Convert<std::string_view> {
  static py::object To(std::string_view text);  ///< Bytes that are not UTF-8 become U+FFFD.
};

template <>
struct Convert<std::string> : Convert<std::string_view> {
  static std::string From(py::handle value, const std::string& name);
};

template <>
struct Convert<std::filesystem::path> {
  static py::object To(const std::filesystem::path& path);
  static std::filesystem::path From(py::handle value, const std::string& name);
};

template <typename T>
struct Convert<std::optional<T>> {
  static py::object To(std::optional<T> value) {
    return value ? ToPython(*std::move(value)) : py::none();
  }
  static std::optional<T> From(py::handle value, const std::string& name) {
    if (value.is_none()) return std::nullopt;
    return FromPython<T>(value, name);
  }
};

template <typename T>
struct Convert<std::vector<T>> {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): other members are moved from.
  static py::object To(std::vector<T> values) {
    py::list list;
    for (T& value : values) list.append(ToPython(std::move(value)));
    return list;
  }
  static std::vector<T> From(py::handle value, const std::string& name) {
    std::vector<T> values;
    for (const py::handle member : ListOf(value, name)) {
      values.push_back(FromPython<T>(member, name + '[' + std::to_string(values.size()) + ']'));
    }
    return values;
  }
};

template <typename T>
struct Convert<std::map<std::string, T>> {
  static py::object To(const std::map<std::string, T>& values) {
    py::dict dict;
    for (const auto& [key, value] : values) dict[ToPython(key)] = ToPython(value);
    return dict;
  }
  static std::map<std::string, T> From(py::handle value, const std::string& name) {
    std::map<std::string, T> values;
    for (const auto& [key, member] : value.cast<py::dict>()) {
      values.emplace(FromPython<std::string>(key, name), FromPython<T>(member, name));
    }
    return values;
  }
};

/// A short vector is a tuple.
template <int Size>
struct Convert<Eigen::Matrix<double, Size, 1>> {
  using Vector = Eigen::Matrix<double, Size, 1>;
  static py::object To(const Vector& vector) {
    py::tuple tuple(Size);
    for (int i = 0; i < Size; ++i) tuple[i] = vector[i];
    return tuple;
  }
  static Vector From(py::handle value, const std::string& name) {
    if (!py::isinstance<py::iterable>(value)) {
      RefuseType(value, name, std::to_string(Size) + " numbers");
    }
    const auto numbers = FromPython<std::vector<double>>(value, name);
    if (numbers.size() != Size) {
      RefuseValue(name, "has " + std::to_string(numbers.size()) + " numbers, but must have " +
                            std::to_string(Size));
    }
    return Vector::Map(numbers.data());
  }
};

/// For an enum, `kNames` lists its values' names in order.
template <typename Enum>
struct Names;

template <typename Enum>
  requires std::is_enum_v<Enum>
struct Convert<Enum> {
  static py::object To(Enum value) {
    if constexpr (requires { ToString(value); }) {
      return ToPython(ToString(value));
    } else {
      return py::str(Names<Enum>::kNames.at(static_cast<std::size_t>(value)));
    }
  }
  static Enum From(py::handle value, const std::string& name) {
    const auto text = FromPython<std::string>(value, name);
    std::string choices;
    for (std::size_t i = 0; i < Names<Enum>::kNames.size(); ++i) {
      if (text == Names<Enum>::kNames[i]) return static_cast<Enum>(i);
      choices += std::string(i > 0 ? ", " : "") + Names<Enum>::kNames[i];
    }
    RefuseValue(name, "is '" + text + "', but must be one of: " + choices);
  }
};

/// For a struct, `kName` is its dataclass, and `Visit(value, field)` calls `field(name, member)`
/// for each member. An optional `Check(value, name)` refuses what the library takes on trust.
template <typename T>
struct Record;

template <typename T>
T ReadFields(py::handle value, const std::string& name) {
  if (!py::isinstance(value, Package(Record<T>::kName))) {
    RefuseType(value, name, std::string("a foodtrack.") + Record<T>::kName);
  }
  T record;
  Record<T>::Visit(record, [&]<typename Member>(const char* field, Member& member) {
    member = FromPython<Member>(value.attr(field), name.empty() ? field : name + '.' + field);
  });
  return record;
}

template <typename T>
  requires requires { Record<T>::kName; }
struct Convert<T> {
  static py::object To(T record) {
    py::dict fields;
    Record<T>::Visit(record, [&](const char* field, auto& member) {
      fields[field] = ToPython(std::move(member));
    });
    return Package(Record<T>::kName)(**fields);
  }
  static T From(py::handle value, const std::string& name) {
    T record = ReadFields<T>(value, name);
    if constexpr (requires { Record<T>::Check(record, name); }) Record<T>::Check(record, name);
    return record;
  }
};

}  // namespace foodtrack::python
