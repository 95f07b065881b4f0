package daemon

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/service"
)

// healthCommand is the container's health check: its image has no shell and no curl.
func healthCommand() *cobra.Command {
	var address, basePath, certificate string
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Succeed if the server on this machine is ready",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			url := siteURL(address, basePath, certificate != "") + "/readyz"
			// The certificate is for the public name, and this sends no secret.
			transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
			response, err := (&http.Client{Transport: transport, Timeout: 3 * time.Second}).Get(url)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return fmt.Errorf("%s answers %s", url, response.Status)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "ready")
			return nil
		},
	}
	cmd.Flags().StringVar(&address, "http", service.DefaultConfig().HTTPAddr, "the server's HTTP `address`")
	cmd.Flags().StringVar(&basePath, "base-path", "", "the `prefix` of the server's paths")
	cmd.Flags().StringVar(&certificate, "tls-cert", "", "the server's certificate `file`, if it speaks TLS")
	return cmd
}
