#include "textflag.h"

// One Lanes is 512 bytes. It fills the registers Z0 to Z7, and each half of it Y0 to Y7.
#define EACH_Y(OP) \
	OP(0, Y0, Y8, Y9); OP(32, Y1, Y8, Y9); OP(64, Y2, Y8, Y9); OP(96, Y3, Y8, Y9); \
	OP(128, Y4, Y8, Y9); OP(160, Y5, Y8, Y9); OP(192, Y6, Y8, Y9); OP(224, Y7, Y8, Y9)
#define EACH_Z(OP) \
	OP(0, Z0, Z8, Z9); OP(64, Z1, Z8, Z9); OP(128, Z2, Z8, Z9); OP(192, Z3, Z8, Z9); \
	OP(256, Z4, Z8, Z9); OP(320, Z5, Z8, Z9); OP(384, Z6, Z8, Z9); OP(448, Z7, Z8, Z9)

#define ZERO(at, sum, x, d)        VXORPD sum, sum, sum
#define LOAD(at, sum, x, d)        VMOVUPD at(DI), sum
#define STORE(at, sum, x, d)       VMOVUPD sum, at(DI)
#define ADD_SQUARE(at, sum, x, d)  VSUBPD at(SI), x, d; VFMADD231PD d, d, sum
#define ADD_PRODUCT(at, sum, x, d) VFMADD231PD at(SI), x, sum

// FOLD starts the sums with FIRST, applies OP to each of CX Lanes at SI, with the matching number at BX in x, and stores the sums at DI.
#define FOLD(EACH, x, FIRST, OP) \
	EACH(FIRST);           \
	JMP          test;     \
next:                      \
	VBROADCASTSD (BX), x;  \
	EACH(OP);              \
	ADDQ         $512, SI; \
	ADDQ         $8, BX;   \
test:                      \
	DECQ         CX;       \
	JGE          next;     \
	EACH(STORE);           \
	VZEROUPPER;            \
	RET

// func squaredDistancesAVX2(out, lanes *float64, numbers []float64)
TEXT ·squaredDistancesAVX2(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ lanes+8(FP), SI
	MOVQ numbers_base+16(FP), BX
	MOVQ numbers_len+24(FP), CX
	FOLD(EACH_Y, Y8, ZERO, ADD_SQUARE)

// func squaredDistancesAVX512(out, lanes *float64, numbers []float64)
TEXT ·squaredDistancesAVX512(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ lanes+8(FP), SI
	MOVQ numbers_base+16(FP), BX
	MOVQ numbers_len+24(FP), CX
	FOLD(EACH_Z, Z8, ZERO, ADD_SQUARE)

// func weightedSumAVX2(out, lanes *float64, numbers []float64)
TEXT ·weightedSumAVX2(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ lanes+8(FP), SI
	MOVQ numbers_base+16(FP), BX
	MOVQ numbers_len+24(FP), CX
	FOLD(EACH_Y, Y8, LOAD, ADD_PRODUCT)

// exp(x) = 2^n * exp(x - n ln 2), where n is the whole number nearest to x / ln 2.
// Several vectors go through each step together, to hide its latency. c holds the step's constant.
#define STEP_Y(constant, OP) \
	VBROADCASTSD (8*constant)(BX), Y12; \
	OP(0, Y0, Y4, Y8, Y12); OP(32, Y1, Y5, Y9, Y12); OP(64, Y2, Y6, Y10, Y12); OP(96, Y3, Y7, Y11, Y12)
#define STEP_Z(constant, OP) \
	VBROADCASTSD (8*constant)(BX), Z12; \
	OP(0, Z0, Z4, Z8, Z12); OP(64, Z1, Z5, Z9, Z12); OP(128, Z2, Z6, Z10, Z12); OP(192, Z3, Z7, Z11, Z12); \
	OP(256, Z16, Z20, Z24, Z12); OP(320, Z17, Z21, Z25, Z12); OP(384, Z18, Z22, Z26, Z12); OP(448, Z19, Z23, Z27, Z12)

#define SCALE(at, x, n, p, c)  VMULPD at(DI), c, x
#define CLAMP(at, x, n, p, c)  VMAXPD x, c, x
#define DIVIDE(at, x, n, p, c) VMULPD c, x, n
#define ROUND(at, x, n, p, c)  VADDPD c, n, n; VSUBPD c, n, p; VPSLLQ $52, n, n
#define REDUCE(at, x, n, p, c) VFNMADD231PD c, p, x
#define START(at, x, n, p, c)  VMOVAPD c, p
#define HORNER(at, x, n, p, c) VFMADD213PD c, x, p
#define FINISH(at, x, n, p, c) HORNER(at, x, n, p, c); VMULPD n, p, p; VMOVUPD p, at(DI)

// DECAY does CX Lanes at DI, so many bytes at a time.
#define DECAY(STEP, bytes) \
	SHLQ $9, CX;       \
	JMP  test;         \
next:                  \
	STEP(0, SCALE);    \
	STEP(1, CLAMP);    \
	STEP(2, DIVIDE);   \
	STEP(3, ROUND);    \
	STEP(4, REDUCE);   \
	STEP(5, START);    \
	STEP(6, HORNER);   \
	STEP(7, HORNER);   \
	STEP(8, HORNER);   \
	STEP(9, HORNER);   \
	STEP(10, HORNER);  \
	STEP(11, HORNER);  \
	STEP(12, HORNER);  \
	STEP(13, HORNER);  \
	STEP(14, HORNER);  \
	STEP(15, HORNER);  \
	STEP(16, FINISH);  \
	ADDQ $bytes, DI;   \
test:                  \
	SUBQ $bytes, CX;   \
	JGE  next;         \
	VZEROUPPER;        \
	RET

// func decayAVX2(values []Lanes, constants *[17]float64)
TEXT ·decayAVX2(SB), NOSPLIT, $0-32
	MOVQ values_base+0(FP), DI
	MOVQ values_len+8(FP), CX
	MOVQ constants+24(FP), BX
	DECAY(STEP_Y, 128)

// func decayAVX512(values []Lanes, constants *[17]float64)
TEXT ·decayAVX512(SB), NOSPLIT, $0-32
	MOVQ values_base+0(FP), DI
	MOVQ values_len+8(FP), CX
	MOVQ constants+24(FP), BX
	DECAY(STEP_Z, 512)
