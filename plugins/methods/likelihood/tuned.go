package likelihood

// tunedOn has the fingerprints of the datasets on whose fold A the design and the defaults were chosen.
var tunedOn = []string{
	"c1844ad9c2e1426573ef73d67d85e2b78d8e008ee67cb599fb737634ddec04c9", // CMU
	"8ba6deadcd328fa68e91b5d937326f2148e6b717c58c547ff9ee11595bfb5149", // MOBIKEY
	"0cd9cd4a5acd9d5ea794e53c2ddc7d8301f0e2cea2cdc2a25a4fb27506deb1ed", // MEU-Mobile
	"4cccc10769370c83208edf4567198a316231d872c3e910dc9a80b7ecc8436b5d", // Monaco, free text
	"751c004186ecb2b9d93cc98d338d39a8e2b036bf1f5df6055e726c5b3e9f39a2", // Monaco, keypad
	"bf78439ecccbf70790133826ae9d770cf2e4064e6c05d27282b905a9264624d3", // Monaco, mobile
	"a4fb0fb88f72fc8698078c4a7d1b995cb8f88857bca9ac79162f8b586afddf20", // Aalto, the small sample
	"ddb960d624374f81ace3275ea8c6e59de3fec4a4666435f61931f335693ace36", // Aalto, 1,200 people
	"3b99b47dd43a1c3fddefba0ea91f927e7845f4e5dd77d797995b6984b1179bdf", // BB-MAS, desktop
	"281414ac6d4a8fd1af1fd120fdcb6820ba649e3c2f01da2d475b7eeec2817271", // GREYC-NISLAB, phrase 1
	"9a28cec50fc90b7deb271c24678bd314b7f3dc41ff42e5cb955537489eb6dc52", // phrase 2
	"4da149b0dfb8b5e48049c20153cd12153a0d76852e0c1d9a6e76285224457e94", // phrase 3
	"4aef463d3b0dd95e2a2dde7667f3ccf6a4381e2ef2e9f5e149046d1c069a32af", // phrase 4
	"a800511f872570d01c76773c7134da61c8f9a209e937f46d3c9055ee28fb3067", // phrase 5
}
