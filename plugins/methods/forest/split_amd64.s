#include "go_asm.h"
#include "textflag.h"

#define FIND(i, slot)  MOVL (i*sample__size+sample_row)(SI), slot; MOVWLZX (BX)(slot*2), slot
#define COUNT(i, slot) MOVQ (i*sample__size+sample_tally)(SI), AX; PEXTQ DX, AX, AX; ADDL AX, (DI)(slot*4)

// func countByLevel(histogram *[16]uint32, slots *uint16, bag []sample)
TEXT ·countByLevel(SB), NOSPLIT, $0-40
	MOVQ histogram+0(FP), DI
	MOVQ slots+8(FP), BX
	MOVQ bag_base+16(FP), SI
	MOVQ bag_len+24(FP), CX
	MOVQ $(0x3ff<<42|0x3ff<<21|0x3ff), DX // the low 10 bits of each count
	JMP  test6

	// Finding several slots before any store keeps loads from waiting on store addresses.
next6:
	FIND(0, R8); FIND(1, R9); FIND(2, R10); FIND(3, R11); FIND(4, R12); FIND(5, R13)
	COUNT(0, R8); COUNT(1, R9); COUNT(2, R10); COUNT(3, R11); COUNT(4, R12); COUNT(5, R13)
	ADDQ $(6*sample__size), SI

test6:
	SUBQ $6, CX
	JGE  next6
	ADDQ $6, CX
	JMP  test1

next1:
	FIND(0, R8); COUNT(0, R8)
	ADDQ $sample__size, SI

test1:
	DECQ CX
	JGE  next1
	RET

#define CONSTANT(value, z) MOVL $value, AX; VPBROADCASTD AX, z
#define ADD_EARLIER(n)     VALIGND $(16-n), Z15, Z0, Z1; VPADDD Z1, Z0, Z0
#define MAX_ROTATED(n)     VALIGND $n, Z0, Z0, Z1; VMAXPS Z1, Z0, Z0

// func searchLevels(histogram [][16]uint32, firstLevels *[16]int32, terms *searchTerms) (gain float32, level int32)
TEXT ·searchLevels(SB), NOSPLIT, $0-48
	MOVQ   histogram_base+0(FP), SI
	MOVQ   histogram_len+8(FP), CX
	VPXORD Z15, Z15, Z15

	// Z0 becomes the tally of all levels below each lane's first.
	VPXORD Z0, Z0, Z0
	MOVQ   SI, DI

sum:
	VPADDD  (DI), Z0, Z0
	ADDQ    $64, DI
	DECQ    CX
	JNZ     sum
	VALIGND $15, Z15, Z0, Z0
	ADD_EARLIER(1); ADD_EARLIER(2); ADD_EARLIER(4); ADD_EARLIER(8)

	MOVQ         firstLevels+24(FP), BX
	VMOVDQU32    (BX), Z4                        // each lane's level,
	VMOVDQA32    Z4, Z5                          // best level
	CONSTANT(0xbf800000, Z6)                     // and best gain, at first -1
	CONSTANT(1, Z7)
	CONSTANT(0x3ff<<10, Z8)                      // the bits that count rows
	MOVQ         terms+32(FP), BX
	VPBROADCASTD searchTerms_weights(BX), Z9
	VPBROADCASTD searchTerms_mix(BX), Z10
	VPBROADCASTD searchTerms_totalWeight(BX), Z11
	VPBROADCASTD searchTerms_leastRows(BX), Z12
	VPBROADCASTD searchTerms_spareRows(BX), Z13

climb:
	VPADDD    (SI), Z0, Z0
	VMOVDQU32 Z15, (SI)
	VPANDD    Z0, Z8, Z1
	VPSUBD    Z12, Z1, Z1
	VPCMPUD   $2, Z13, Z1, K1       // both sides have enough rows
	VPANDND   Z0, Z8, Z1
	VPMADDWD  Z9, Z1, Z2            // lower weight
	VPSUBD    Z2, Z11, Z3           // upper weight
	VPMADDWD  Z10, Z1, Z1           // excess
	VCVTDQ2PS Z1, Z1
	VCVTDQ2PS Z2, Z2
	VCVTDQ2PS Z3, Z3
	VMULPS    Z1, Z1, Z1
	VMULPS    Z3, Z2, Z2
	VDIVPS.Z  Z2, Z1, K1, Z1
	VPCMPD    $6, Z6, Z1, K1, K2    // and the gain is the lane's best yet
	VPMAXSD   Z1, Z6, K1, Z6
	VMOVDQA32 Z4, K2, Z5
	VPADDD    Z7, Z4, Z4
	ADDQ      $64, SI
	CMPQ      SI, DI
	JNE       climb

	// The first lane with the best gain has the lowest such level.
	VMOVAPS     Z6, Z0
	MAX_ROTATED(1); MAX_ROTATED(2); MAX_ROTATED(4); MAX_ROTATED(8)
	VPCMPEQD    Z0, Z6, K1
	VPCOMPRESSD Z5, K1, Z5
	VMOVSS      X0, gain+40(FP)
	VMOVD       X5, AX
	MOVL        AX, level+44(FP)
	VZEROUPPER
	RET
