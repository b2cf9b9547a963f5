// Prints the digest of its arguments, whatever their order.
package main

// #cgo pkg-config: curvesum
// #include <curvesum.h>
import "C"

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"unsafe"
)

// batchOf lays the strings end to end. A batch has no pointer to a pointer, so cgo needs no pinning.
func batchOf(elements []string) C.curvesum_batch {
	sizes := make([]C.size_t, len(elements))
	for i, element := range elements {
		sizes[i] = C.size_t(len(element))
	}
	data := unsafe.Pointer(unsafe.StringData(strings.Join(elements, "")))
	return C.curvesum_batch{data: data, sizes: unsafe.SliceData(sizes), count: C.size_t(len(sizes))}
}

func digestOf(elements []string) (string, error) {
	var set *C.curvesum_multiset
	var digest C.curvesum_digest
	var failure C.curvesum_error
	defer func() { C.curvesum_multiset_free(set) }()
	if C.curvesum_multiset_create(nil, C.curvesum_bytes{}, false, &set, &failure) != C.CURVESUM_OK ||
		C.curvesum_multiset_add(set, batchOf(elements), nil, &failure) != C.CURVESUM_OK ||
		C.curvesum_multiset_digest(set, &digest, &failure) != C.CURVESUM_OK {
		return "", errors.New(C.GoString(&failure.message[0]))
	}
	return C.GoString(&digest.text[0]), nil
}

func main() {
	digest, err := digestOf(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(digest)
}
