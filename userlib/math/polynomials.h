/* SPDX-License-Identifier: MIT */
/* The output of fit.py. Each array has a polynomial's coefficients, from the constant one up. */
#ifndef VGPU_MATH_POLYNOMIALS_H
#define VGPU_MATH_POLYNOMIALS_H

/* clang-format off */
/* (exp(x) - 1 - x) / x^2, from -0.347 to 0.347 */
static const double exp_terms[] = {
	0x1.0000000000000p-1, 0x1.5555555555557p-3, 0x1.5555555555556p-5,
	0x1.11111111100b6p-7, 0x1.6c16c16c162bfp-10, 0x1.a01a01abfc8ddp-13,
	0x1.a01a01a6e448ep-16, 0x1.71de01f07539bp-19, 0x1.27e4db3f36203p-22,
	0x1.af4e70dd7207dp-26, 0x1.1f7350a074034p-29,
};

/* (2^x - 1) / x, from -0.5 to 0.5 */
static const double exp2_short_terms[] = {
	0x1.62e42fefa39efp-1, 0x1.ebfbe045f4d3cp-3, 0x1.c6b08d883dca1p-5,
	0x1.3b2a1b7152befp-7, 0x1.5d879ead06a82p-10, 0x1.443fffc90db59p-13,
	0x1.00a581594758ep-16,
};

/* (2 atanh(s) - 2 s) / s^3, of s^2, from 0 to 0.0295 */
static const double log_terms[] = {
	0x1.5555555555558p-1, 0x1.9999999995273p-2, 0x1.2492492dfd86cp-2,
	0x1.c71c62d5e53e0p-3, 0x1.7462b91b8df65p-3, 0x1.39fdcceb4bb45p-3,
	0x1.2b5f68a50d903p-3,
};

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, of s^2, from 0 to 0.0295 */
static const double log_long_terms[] = {
	0x1.999999999999ap-2, 0x1.2492492492522p-2, 0x1.c71c71c6ea5acp-3,
	0x1.745d177ad436ap-3, 0x1.3b1395b82701ep-3, 0x1.1118cd67251c5p-3,
	0x1.df7ba1f4809c3p-4, 0x1.e03a7acf07f85p-4,
};

/* 2 atanh(s) / (s log(2)), of s^2, from 0 to 0.0295 */
static const double log2_short_terms[] = {
	0x1.71547652bed9dp+1, 0x1.ec709d13094a7p-1, 0x1.27777fd825af6p-1,
	0x1.a58d86633111bp-2, 0x1.5ce91c1a94018p-2,
};

/* (tanh(x) - x) / x^3, of x^2, from 0 to 0.391 */
static const float tanh_float_terms[] = {
	-0x1.555552p-2f, 0x1.110e1cp-3f, -0x1.b9258ap-5f, 0x1.58048ep-6f, -0x1.8f8de4p-8f,
};

/* (sin(x) - x) / x^3, of x^2, from 0 to 0.642 */
static const double sin_terms[] = {
	-0x1.5555555555554p-3, 0x1.1111111110a86p-7, -0x1.a01a019e3e0afp-13,
	0x1.71de373e0fee6p-19, -0x1.ae5fb0a5df712p-26, 0x1.5deb31d167e93p-33,
};

/* (cos(x) - 1 + x^2 / 2) / x^4, of x^2, from 0 to 0.642 */
static const double cos_terms[] = {
	0x1.5555555555555p-5, -0x1.6c16c16c168d0p-10, 0x1.a01a019f2bd7bp-16,
	-0x1.27e4f9eb9238ep-22, 0x1.1eeb3bafbb15dp-29, -0x1.905db35e3086ap-37,
};

/* (sin(x) - x) / x^3, of x^2, from 0 to 0.642 */
static const float sin_float_terms[] = {
	-0x1.555552p-3f, 0x1.110bc2p-7f, -0x1.9a9318p-13f,
};

/* (cos(x) - 1) / x^2, of x^2, from 0 to 0.642 */
static const float cos_float_terms[] = {
	-0x1.000000p-1f, 0x1.55554cp-5f, -0x1.6c0d52p-10f, 0x1.9a34f2p-16f,
};

/* (asin(x) - x) / x^3, of x^2, from 0 to 0.25 */
static const double asin_terms[] = {
	0x1.5555555555556p-3, 0x1.3333333332ecap-4, 0x1.6db6db6e31f13p-5,
	0x1.f1c71c1db0623p-6, 0x1.6e8bb1c8209a2p-6, 0x1.1c4d35cf95421p-6,
	0x1.c9cf07674736ap-7, 0x1.782651caa6547p-7, 0x1.52420b04b37bep-7,
	0x1.65a9c4dfcf8b2p-8, 0x1.1d189408314eep-6, -0x1.e6aaa8a0a04ccp-7,
	0x1.d72b2bc8155f8p-6,
};

/* (atan(x) - x) / x^3, of x^2, from 0 to 1 */
static const double atan_terms[] = {
	-0x1.5555555555555p-2, 0x1.99999999998f9p-3, -0x1.249249248c7dap-3,
	0x1.c71c71c472843p-4, -0x1.745d16f26d0a3p-4, 0x1.3b13aaf4aba4ap-4,
	-0x1.1110bfea8ed5ep-4, 0x1.e1dc0d7679adcp-5, -0x1.af00bd568a3d2p-5,
	0x1.854a7b99af61dp-5, -0x1.60ebd1489b946p-5, 0x1.3d3f26d5ea7ffp-5,
	-0x1.147b2825d82f6p-5, 0x1.c3ac54a572735p-6, -0x1.4b974a27ac39fp-6,
	0x1.a1fe88baf72d4p-7, -0x1.aef1a8e977bf8p-8, 0x1.57cc888719aa0p-9,
	-0x1.8a2f3ae537bb1p-11, 0x1.1f0adb240a1fbp-13, -0x1.8d087295ab9f4p-17,
};

/* atan(x) / x, of x^2, from 0 to 1 */
static const double atan_short_terms[] = {
	0x1.ffffffe79bf93p-1, -0x1.55552f0db4320p-2, 0x1.998f82493d066p-3,
	-0x1.240b8d994abf9p-3, 0x1.bfc9e8c2b0243p-4, -0x1.5601364b1cac3p-4,
	0x1.d3ad79f53e142p-5, -0x1.f148f2a829af1p-6, 0x1.57a8c747ed314p-7,
	-0x1.bdf39729124b6p-10,
};

/* erf(x) / x - 1, of x^2, from 0 to 1 */
static const double erf_terms[] = {
	0x1.06eba8214db68p-3, -0x1.812746b0379c1p-2, 0x1.ce2f21a040f66p-4,
	-0x1.b82ce31203772p-6, 0x1.565bccfa44156p-8, -0x1.c02db0665e53dp-11,
	0x1.f9a2be4f731a1p-14, -0x1.f4ca838adb73bp-17, 0x1.b981d78881a5dp-20,
	-0x1.5c131500d3f88p-23, 0x1.d76af6ca49787p-27, -0x1.ac9585a44fe29p-31,
};

/* erf(x) / x - 1, of x^2, from 0 to 1 */
static const float erf_float_terms[] = {
	0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2d10p-4f, -0x1.b7fabap-6f, 0x1.541270p-8f,
	-0x1.a45088p-11f, 0x1.4a5690p-14f,
};

/* log2(erfc(2 + x)), from -1 to 2 */
static const float erfc_float_terms[] = {
	-0x1.ef5bbcp+2f, -0x1.97f094p+2f, -0x1.552b3ap+0f, -0x1.852d6cp-6f, 0x1.519ebep-8f,
	-0x1.155a3ap-10f, 0x1.998536p-13f, -0x1.e0c982p-16f, 0x1.3d029ep-19f,
};

/* erfcx(1.5 + x), from -1 to 1 */
static const double erfcx_near_terms[] = {
	0x1.494daffa2ad68p-2, -0x1.4f1988444caf7p-3, 0x1.37ea271bc549cp-4,
	-0x1.0dc51d2941e5dp-5, 0x1.b65944f35218fp-7, -0x1.513ed7600e533p-8,
	0x1.ee705e721e615p-10, -0x1.5b0abfe5c2cfap-11, 0x1.d4509d5e7f139p-13,
	-0x1.30c0ec99f64d5p-14, 0x1.7f996d58a8d14p-16, -0x1.d415669483065p-18,
	0x1.156da3f82098ap-19, -0x1.4005ed33e34bep-21, 0x1.67afddfff691fp-23,
	-0x1.8abed30fd117dp-25, 0x1.a9cd193a1ec82p-27, -0x1.be812ae05720ep-29,
	0x1.ad9ed9660e461p-31, -0x1.b2da18000b108p-33, 0x1.3965fcc123f34p-34,
	-0x1.2cd42fd5ae448p-36,
};

/* x erfcx(x), of 1 / x^2, from 0 to 0.16 */
static const double erfcx_far_terms[] = {
	0x1.20dd750429b6dp-1, -0x1.20dd750429977p-2, 0x1.b14c2f85cd013p-2,
	-0x1.0ecf9d8aa8d74p+0, 0x1.d9eb43f372261p+1, -0x1.0a93684b9d4e4p+4,
	0x1.6e77e533c4dfap+6, -0x1.293b0f91053a2p+9, 0x1.13e55ae7fd570p+12,
	-0x1.1a32de07304b8p+15, 0x1.2db813b061046p+18, -0x1.3c955348d0b0cp+21,
	0x1.32b4ed03db33bp+24, -0x1.04bfa7e66e8bep+27, 0x1.758241fe1b526p+29,
	-0x1.b319ddf0cc9c1p+31, 0x1.8d9a93c5f31cdp+33, -0x1.10a3c531cf68ap+35,
	0x1.06bfb01da3f60p+36, -0x1.3c774fbe2bef5p+36, 0x1.65b9b4a816583p+35,
};

/* erfinv(sqrt(1 - exp(-s^2))) / s, of 2 / (2 + s), from 0.068 to 1 */
static const double erfinv_terms[] = {
	0x1.018ac2b89175ap+0, -0x1.02f1e88f8c288p-2, 0x1.d9759e69b34eap+1,
	-0x1.1f2e14fcb1c79p+5, 0x1.7b81b984b0033p+7, -0x1.3853873385d1ap+9,
	0x1.4560deb2d4eb9p+10, -0x1.a980b06377c5ap+10, 0x1.51e445f81720ep+10,
	-0x1.29d3be7fc2bfbp+9, 0x1.bf43249dd6b42p+6,
};

/* lgamma(1 + x) / x, from -0.5 to 0.5 */
static const double lgamma_at_1_terms[] = {
	-0x1.2788cfc6fb619p-1, 0x1.a51a6625307d3p-1, -0x1.9a4d55beab37cp-2,
	0x1.151322ac7d8e9p-2, -0x1.a8b9c17a91284p-3, 0x1.5b40cb0ff7e2cp-3,
	-0x1.2703a1e53cd44p-3, 0x1.010b36b799ac3p-3, -0x1.c8066cfb76ec6p-4,
	0x1.9a01e02e1bc0ep-4, -0x1.748ca0044fd2dp-4, 0x1.556b3fe9a66f6p-4,
	-0x1.3b14e848a2d53p-4, 0x1.248e72b0a7186p-4, -0x1.118acc50ec441p-4,
	0x1.007509e47a025p-4, -0x1.d8fbcda10e84fp-5, 0x1.be79bd2aebac5p-5,
	-0x1.ea4aa627b4073p-5, 0x1.d2f7f4a6085fbp-5, -0x1.db7126487ed80p-7,
	0x1.b4fc9a43dac9fp-7, -0x1.28eb1f4f52ce4p-3, 0x1.1ef5d11df4a3dp-3,
	0x1.3914b3aa0e424p-3, -0x1.3046d605c1822p-3, -0x1.cc35b376ce280p-3,
	0x1.bdb3d7629dd5ep-3,
};

/* lgamma(2 + x) / x, from -0.5 to 0.5 */
static const double lgamma_at_2_terms[] = {
	0x1.b0ee6072093cep-2, 0x1.4a34cc4a60fa6p-2, -0x1.13e001a557555p-4,
	0x1.51322ac7d8333p-6, -0x1.e404fc21d8fe7p-8, 0x1.7add6eadfcc7bp-9,
	-0x1.38ac5bfce42c1p-10, 0x1.0b36af5972ed1p-11, -0x1.d3fd6a9087d23p-13,
	0x1.a127cd91ac95bp-14, -0x1.78d8f868f383fp-15, 0x1.5808af19fa483p-16,
	-0x1.3d4ce65b1d70bp-17, 0x1.2620de1c78d97p-18, -0x1.08fccc794a9c7p-19,
	0x1.f038cb2f6a913p-21, -0x1.37fd97eeee99dp-21, 0x1.2703c6effc4ebp-22,
};

/* x times the error of Stirling's formula, of 1 / x^2, from 0 to 0.01 */
static const double stirling_terms[] = {
	0x1.5555555555555p-4, -0x1.6c16c16c0ba33p-9, 0x1.a01a00d4c8353p-11,
	-0x1.38122c1da5be1p-11, 0x1.b84da6b7b609ep-11, -0x1.c84007120f1dbp-10,
};

/* clang-format on */

#endif
