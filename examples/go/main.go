// Prints the digest of its arguments, and then the point that each one hashes to.
//
//	go generate && go run . -server 127.0.0.1:50051 apple pear
//
// The first command needs protoc on the path.
package main

//go:generate go build -o bin/ tool
//go:generate protoc -I../../proto --plugin=bin/protoc-gen-go --plugin=bin/protoc-gen-go-grpc --go_out=. --go-grpc_out=. curvesum.proto

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "example/curvesum/v1"
)

const (
	wordsPerRequest = 10000
	pointBytes      = 32 // in the default suite
)

func pack(words []string) *pb.Elements {
	elements := &pb.Elements{}
	for _, word := range words {
		elements.Packed = append(elements.Packed, word...)
		elements.Lengths = append(elements.Lengths, uint32(len(word)))
	}
	return elements
}

func digest(ctx context.Context, client pb.CurveHashServiceClient, batches [][]string) (string, error) {
	stream, err := client.StreamHashMultiset(ctx)
	if err != nil {
		return "", err
	}
	for _, batch := range batches {
		// With the count, the server refuses a stream that was ended early on its way.
		request := &pb.HashMultisetRequest{Add: pack(batch), ExpectedRequests: uint64(len(batches))}
		if stream.Send(request) != nil {
			break // CloseAndRecv says why.
		}
	}
	response, err := stream.CloseAndRecv()
	if err != nil {
		return "", err
	}
	if response.Requests != uint64(len(batches)) {
		return "", fmt.Errorf("the server got %d requests of %d", response.Requests, len(batches))
	}
	return response.Digest, nil
}

func main() {
	log.SetFlags(0)
	server := flag.String("server", "127.0.0.1:50051", "the server's address")
	flag.Parse()
	connection, err := grpc.NewClient(*server, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	client := pb.NewCurveHashServiceClient(connection)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	batches := slices.Collect(slices.Chunk(flag.Args(), wordsPerRequest))
	sum, err := digest(ctx, client, batches)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sum)

	for _, batch := range batches {
		request := &pb.HashToCurveRequest{Dst: []byte("MYAPP"), Messages: pack(batch), PackedReply: true}
		response, err := client.HashToCurve(ctx, request)
		if err != nil {
			log.Fatal(err)
		}
		for point := range slices.Chunk(response.PackedPoints, pointBytes) {
			fmt.Printf("%x\n", point)
		}
	}
}
