//go:build unix

package cli

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/percept/percept"
)

// messyOrders are written as a careless client would write them.
var messyOrders = []string{
	`{"price": 12.5, "zip": "04501", "member": "Yes", "day": "2024-03-05", "buyer": {"size": "M"}, "place": [3, 0.5], "note": "north road"}`,
	`{"price": "$1,200.50", "zip": 501, "member": true, "day": "05/03/2024", "buyer": {"size": " m "}, "place": "[3, 1]", "note": ""}`,
	`{"price": "N/A", "zip": 4501.0, "member": "n", "day": null, "buyer.size": "XL", "place": null, "note": null, "extra": [{}]}`,
	`{"note": "ＮＯＲＴＨ road", "place": [null, 2], "buyer": {"size": null}, "day": "2024-03-05T10:00:00Z", "member": 0, "zip": "?", "price": NaN}`,
	`{"price": 1e9, "zip": 12345678901234567890, "member": "maybe", "day": "31 Dec 2024", "buyer": {"size": 7}, "place": [0, 0], "note": 12}`,
	`{"price": -999, "zip": " 08501", "member": "FALSE", "day": "unknown", "buyer": {"size": "\u0053"}, "place": [1e3, -1], "note": "a \"b\"\n"}`,
}

func TestTheCommandTheServerAndTheLibraryAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(stdin, args string) string {
		var out, log strings.Builder
		if Main(strings.Fields(args), strings.NewReader(stdin), &out, &log) != 0 {
			t.Fatal(args, &log)
		}
		return out.String()
	}
	orders := "price,zip,member,day,buyer.size,place,note,late\n"
	for i := range 120 {
		orders += fmt.Sprintf("$%d.25,%05d,%s,%02d/%02d/2024,%s,\"[%d, 0.5]\",parcel %d went by the %s road,%s\n", i*3, 501+i%3*4000,
			[]string{"Yes", "No"}[i%5%2], 1+i%28, 1+i%12, []string{"S", "M", "L", ""}[i%4], i%9, i, []string{"north", "old coast"}[i%2], []string{"no", "yes"}[i%2])
	}
	run(orders, "train - --target late --model mlp --epochs 3 --missing -999 --type zip=category -o orders.percept")
	printed, err := csv.NewReader(strings.NewReader(run(strings.Join(messyOrders, "\n"), "predict orders.percept -"))).ReadAll()
	check(err)

	check(os.WriteFile("token", []byte("sesame\n"), 0o600))
	server := exec.CommandContext(t.Context(), "percept", "serve", "orders.percept", "--listen", "127.0.0.1:0", "--token-file", "token", "--json")
	var log strings.Builder
	server.Stderr = &log
	out, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	var started struct{ URL string }
	check(json.NewDecoder(out).Decode(&started))
	ask := func(token string) (status int, body []byte) {
		request, err := http.NewRequest("POST", started.URL+"/predict/orders", strings.NewReader("["+strings.Join(messyOrders, ",")+"]"))
		check(err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		check(err)
		body, err = io.ReadAll(response.Body)
		check(err)
		check(response.Body.Close())
		return response.StatusCode, body
	}
	var served struct {
		Predictions []struct {
			Prediction    string
			Probabilities struct{ No, Yes json.Number }
		}
	}
	if _, body := ask("sesame"); json.Unmarshal(body, &served) != nil || len(served.Predictions) != len(messyOrders) {
		t.Fatalf("the server answered %s", body)
	}

	model, err := percept.LoadFile("orders.percept")
	check(err)
	for row, order := range messyOrders {
		all, err := model.PredictJSON(t.Context(), []byte(order), 1)
		check(err)
		p, s := all.At(0), served.Predictions[row]
		command := fmt.Sprint(printed[row+1])
		library := fmt.Sprint([]any{p.Class, float32(p.Probabilities["no"]), float32(p.Probabilities["yes"])})
		if server := fmt.Sprint([]any{s.Prediction, s.Probabilities.No, s.Probabilities.Yes}); server != command || library != command {
			t.Errorf("%s\nthe command gives %s, the server %s, and the library %s", order, command, server, library)
		}
	}

	if status, _ := ask("open"); status != http.StatusUnauthorized {
		t.Error("a wrong token got the status", status)
	}
	check(server.Process.Signal(syscall.SIGTERM))
	check(server.Wait())
	var events []string
	for lines := bufio.NewScanner(strings.NewReader(log.String())); lines.Scan(); {
		var line struct{ Msg string }
		check(json.Unmarshal(lines.Bytes(), &line))
		events = append(events, line.Msg)
	}
	if strings.Join(events, ", ") != "model loaded, listening, request, stopping, stopped" {
		t.Error("the log is", &log)
	}
}
