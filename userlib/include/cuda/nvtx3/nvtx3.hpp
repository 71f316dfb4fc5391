/* SPDX-License-Identifier: MIT */
/* NVTX for C++. As in nvToolsExt.h, nothing reads what these are given. */
#ifndef VGPU_CUDA_NVTX_HPP
#define VGPU_CUDA_NVTX_HPP

#pragma GCC system_header

#include "nvToolsExt.h"

#define NVTX3_CPP_DEFINITIONS_V1_0

#define __VGPU_NVTX_TYPE(name)								\
	struct name {									\
		template <class... Arguments> constexpr name(const Arguments &...) noexcept {} \
	};

/* One that a program can also ask for by a type which has its text. */
#define __VGPU_NVTX_NAMED(name)								\
	template <class Domain = domain::global> struct name##_in {			\
		template <class... Arguments> name##_in(const Arguments &...) noexcept {} \
		template <class Text> static const name##_in &get() noexcept		\
		{									\
			static const name##_in one;					\
			return one;							\
		}									\
	};										\
	typedef name##_in<> name;

namespace nvtx3 {
inline namespace v1 {

struct domain {
	struct global {};

	template <class Domain = global> static const domain &get() noexcept
	{
		static const domain one{};

		return one;
	}
	operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

__VGPU_NVTX_TYPE(rgb) __VGPU_NVTX_TYPE(argb) __VGPU_NVTX_TYPE(color) __VGPU_NVTX_TYPE(category)
__VGPU_NVTX_TYPE(message) __VGPU_NVTX_TYPE(payload) __VGPU_NVTX_TYPE(event_attributes)
__VGPU_NVTX_TYPE(range_handle)
__VGPU_NVTX_NAMED(named_category) __VGPU_NVTX_NAMED(registered_string)
__VGPU_NVTX_NAMED(scoped_range) __VGPU_NVTX_NAMED(unique_range)

template <class Domain = domain::global, class... Arguments> void mark_in(const Arguments &...) {}
template <class... Arguments> void mark(const Arguments &...) {}
template <class Domain = domain::global, class... Arguments>
range_handle start_range_in(const Arguments &...) { return {}; }
template <class... Arguments> range_handle start_range(const Arguments &...) { return {}; }
template <class Domain = domain::global> void end_range_in(range_handle) {}
inline void end_range(range_handle) {}

}
}

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(domain)
#define NVTX3_FUNC_RANGE_IF(condition) (void)(condition)
#define NVTX3_FUNC_RANGE_IF_IN(domain, condition) (void)(condition)

#endif
