#include "textflag.h"

// One Lanes is 256 bytes, and fills the registers Y0 to Y7.
#define EACH_VECTOR(OP) \
	OP(0, Y0); OP(32, Y1); OP(64, Y2); OP(96, Y3); \
	OP(128, Y4); OP(160, Y5); OP(192, Y6); OP(224, Y7)

#define ZERO(at, sum)        VXORPD sum, sum, sum
#define LOAD(at, sum)        VMOVUPD at(DI), sum
#define STORE(at, sum)       VMOVUPD sum, at(DI)
#define ADD_SQUARE(at, sum)  VSUBPD at(SI), Y8, Y9; VFMADD231PD Y9, Y9, sum
#define ADD_PRODUCT(at, sum) VFMADD231PD at(SI), Y8, sum

// FOLD applies OP to each of CX Lanes at SI, with the matching number at BX in Y8, and stores the sums at DI.
#define FOLD(OP) \
	JMP          test;  \
next:                   \
	VBROADCASTSD (BX), Y8; \
	EACH_VECTOR(OP);    \
	ADDQ         $256, SI; \
	ADDQ         $8, BX; \
test:                   \
	DECQ         CX;    \
	JGE          next;  \
	EACH_VECTOR(STORE); \
	VZEROUPPER

// func squaredDistancesAVX2(out *Lanes, p []Lanes, point []float64)
TEXT ·squaredDistancesAVX2(SB), NOSPLIT, $0-56
	MOVQ out+0(FP), DI
	MOVQ p_base+8(FP), SI
	MOVQ p_len+16(FP), CX
	MOVQ point_base+32(FP), BX
	EACH_VECTOR(ZERO)
	FOLD(ADD_SQUARE)
	RET

// func weightedSumAVX2(out *Lanes, values []Lanes, weights []float64)
TEXT ·weightedSumAVX2(SB), NOSPLIT, $0-56
	MOVQ out+0(FP), DI
	MOVQ values_base+8(FP), SI
	MOVQ values_len+16(FP), CX
	MOVQ weights_base+32(FP), BX
	EACH_VECTOR(LOAD)
	FOLD(ADD_PRODUCT)
	RET

// exp(x) = 2^n * exp(x - n ln 2), where n is the whole number nearest to x / ln 2.
// Four vectors go through each step together, to hide its latency. Y12 holds the step's constant.
#define STEP(constant, OP) \
	VBROADCASTSD (8*constant)(BX), Y12; \
	OP(0, Y0, Y4, Y8); OP(32, Y1, Y5, Y9); OP(64, Y2, Y6, Y10); OP(96, Y3, Y7, Y11)

#define CLAMP(at, x, n, p)  VMULPD at(DI), Y15, x; VMAXPD x, Y12, x
#define DIVIDE(at, x, n, p) VMULPD Y12, x, n
#define ROUND(at, x, n, p)  VADDPD Y12, n, n; VSUBPD Y12, n, p; VPSLLQ $52, n, n
#define REDUCE(at, x, n, p) VFNMADD231PD Y12, p, x
#define START(at, x, n, p)  VMOVAPD Y12, p
#define HORNER(at, x, n, p) VFMADD213PD Y12, x, p
#define FINISH(at, x, n, p) HORNER(at, x, n, p); VMULPD n, p, p; VMOVUPD p, at(DI)

// func decayAVX2(values []Lanes, factor float64, constants *[16]float64)
TEXT ·decayAVX2(SB), NOSPLIT, $0-40
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	VBROADCASTSD factor+24(FP), Y15
	MOVQ         constants+32(FP), BX
	ADDQ         CX, CX // half a Lanes at a time
	JMP          test

next:
	STEP(0, CLAMP)
	STEP(1, DIVIDE)
	STEP(2, ROUND)
	STEP(3, REDUCE)
	STEP(4, START)
	STEP(5, HORNER)
	STEP(6, HORNER)
	STEP(7, HORNER)
	STEP(8, HORNER)
	STEP(9, HORNER)
	STEP(10, HORNER)
	STEP(11, HORNER)
	STEP(12, HORNER)
	STEP(13, HORNER)
	STEP(14, HORNER)
	STEP(15, FINISH)
	ADDQ $128, DI

test:
	DECQ CX
	JGE  next
	VZEROUPPER
	RET
