package engine

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/blake3"
	"golang.org/x/crypto/blake2b"

	"studiosim/luau"
)

// encodingFunctions does the work of EncodingService.
func encodingFunctions() map[string]luau.HostFunc {
	return map[string]luau.HostFunc{
		"base64Encode": func(args []string) ([]string, error) {
			return []string{base64.StdEncoding.EncodeToString([]byte(args[0]))}, nil
		},
		"base64Decode": func(args []string) ([]string, error) {
			data, err := base64.StdEncoding.DecodeString(args[0])
			return []string{string(data)}, err
		},
		"hash":             hash,
		"compress":         newCompressor(),
		"decompress":       newDecompressor(),
		"decompressedSize": decompressedSize,
	}
}

// hash takes the data and the name of an Enum.HashAlgorithm.
func hash(args []string) ([]string, error) {
	data := []byte(args[0])
	var sum [32]byte
	size := len(sum)
	switch args[1] {
	case "Blake2b":
		sum = blake2b.Sum256(data)
	case "Blake3":
		sum = blake3.Sum256(data)
	case "Sha256":
		sum = sha256.Sum256(data)
	case "Sha1":
		short := sha1.Sum(data)
		size = copy(sum[:], short[:])
	case "Md5":
		short := md5.Sum(data)
		size = copy(sum[:], short[:])
	default:
		return nil, errors.New("unsupported hash algorithm")
	}
	return []string{string(sum[:size])}, nil
}

// newCompressor's function takes the data and a zstd level. Like Roblox's, its frames state their content size.
func newCompressor() luau.HostFunc {
	encoders := map[zstd.EncoderLevel]*zstd.Encoder{}
	return func(args []string) ([]string, error) {
		number, _ := strconv.Atoi(args[1])
		level := zstd.EncoderLevelFromZstd(number)
		if encoders[level] == nil {
			encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
				zstd.WithSingleSegment(true), zstd.WithZeroFrames(true), zstd.WithEncoderCRC(false))
			if err != nil {
				return nil, err
			}
			encoders[level] = encoder
		}
		return []string{string(encoders[level].EncodeAll([]byte(args[0]), nil))}, nil
	}
}

func newDecompressor() luau.HostFunc {
	decoder := sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(1<<30))
	})
	return func(args []string) ([]string, error) {
		if size, _ := decompressedSize(args); size == nil {
			return nil, errors.New("the compressed data does not state its size")
		}
		reader, err := decoder()
		if err != nil {
			return nil, err
		}
		data, err := reader.DecodeAll([]byte(args[0]), nil)
		return []string{string(data)}, err
	}
}

func decompressedSize(args []string) ([]string, error) {
	var header zstd.Header
	if header.Decode([]byte(args[0])) == nil && header.HasFCS {
		return []string{strconv.FormatUint(header.FrameContentSize, 10)}, nil
	}
	return nil, nil
}
