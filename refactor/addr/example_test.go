package addr_test

import (
	"fmt"
	"log"

	"github.com/tfshift/tfshift/refactor/addr"
)

func ExampleParse() {
	subnet, err := addr.Parse(`module.net["eu"].aws_subnet.private[0]`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(subnet.Keys())
	fmt.Println(subnet.Container())
	fmt.Println(subnet.Static())
	fmt.Println(subnet.WithKey(addr.StringKey("${a}")))
	// Output:
	// [["eu"] [0]]
	// module.net["eu"]
	// module.net.aws_subnet.private
	// module.net["eu"].aws_subnet.private["$${a}"]
}
