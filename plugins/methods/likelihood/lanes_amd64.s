#include "textflag.h"

// SI is the observation, DI the predictions, BX the place, and CX the number of places left.
// An observation takes 96 bytes, and a prediction 64.

// LOAD sets Y0 to z, and Y1 to the weighted height.
#define LOAD \
	MOVLQSX (BX), AX; \
	SHLQ    $6, AX; \
	VMOVUPS 32(DI)(AX*1), Y1; \
	VMULPS  Y1, Y1, Y2; \
	VMULPS  Y2, Y2, Y2; \
	VMOVUPS (SI), Y0; \
	VSUBPS  (DI)(AX*1), Y0, Y0; \
	VMULPS  Y2, Y0, Y0; \
	VMULPS  32(SI), Y1, Y1

#define NEXT ADDQ $96, SI; ADDQ $4, BX; DECQ CX

TEXT ·sumMomentsAVX(SB), NOSPLIT, $0-80
	MOVQ   observations_base+8(FP), SI
	MOVQ   predictions_base+32(FP), DI
	MOVQ   places_base+56(FP), BX
	MOVQ   places_len+64(FP), CX
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5

loop:
	LOAD
	VMULPS 64(SI), Y0, Y2
	VADDPS Y2, Y3, Y3
	VMULPS Y0, Y2, Y2
	VADDPS Y2, Y4, Y4
	VADDPS Y1, Y5, Y5
	NEXT
	JNZ    loop

	MOVQ    out+0(FP), AX
	VMOVUPS Y3, (AX)
	VMOVUPS Y4, 32(AX)
	VMOVUPS Y5, 64(AX)
	VZEROUPPER
	RET

TEXT ·sumPowersAVX(SB), NOSPLIT, $0-96
	MOVQ    shift+8(FP), AX
	VMOVUPS (AX), Y4
	MOVQ    width+16(FP), AX
	VMOVUPS (AX), Y5
	MOVQ    observations_base+24(FP), SI
	MOVQ    predictions_base+48(FP), DI
	MOVQ    places_base+72(FP), BX
	MOVQ    places_len+80(FP), CX
	VXORPS  Y3, Y3, Y3

loop:
	LOAD
	PREFETCHT0 128(DI)(AX*1) // for a later typist of the cohort
	VSUBPS Y4, Y0, Y0
	VMULPS Y0, Y0, Y0
	VADDPS Y5, Y0, Y0
	VDIVPS Y0, Y1, Y1
	VADDPS Y1, Y3, Y3
	NEXT
	JNZ    loop

	MOVQ    out+0(FP), AX
	VMOVUPS Y3, (AX)
	VZEROUPPER
	RET
