package panel

import "testing"

func TestAVX2AndPortablePathsAgree(t *testing.T) {
	defer func(had bool) { hasAVX512 = had }(hasAVX512)
	hasAVX512 = false
	TestVectorAndPortablePathsAgree(t)
}
