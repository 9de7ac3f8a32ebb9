package detect_test

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

// asShown returns a file's text as it is, and as cat -n, a diff, Windows and a JSON string show it.
func asShown(text string) []string {
	var numbered, added strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&numbered, "%6d\t%s\n", i+8, line)
		fmt.Fprintf(&added, "+%s\n", line)
	}
	return []string{text, numbered.String(), added.String(), strings.ReplaceAll(text, "\n", "\r\n"), `{"content":` + strconv.Quote(text) + `}`}
}

// assertOnlySecretIsFound puts values of one shape for each PUB and SEC of the texts.
func assertOnlySecretIsFound(t *testing.T, shape string, texts ...string) {
	t.Helper()
	public, secret := tokentest.Random(shape, 1), tokentest.Random(shape, 2)
	secrets := detect.NewSecrets()
	for _, text := range texts {
		for _, shown := range asShown(strings.NewReplacer("«PUB»", public, "«SEC»", secret).Replace(text)) {
			for _, got := range []string{detect.Redact(shown, secrets.Find(shown)), redactedResult(shown)} {
				assert.NotContains(t, got, secret)
				assert.Equal(t, strings.Count(shown, public), strings.Count(got, public), got)
			}
		}
	}
}

const firebaseOptions = "  apiKey: \"«PUB»\",\n  authDomain: \"shop.firebaseapp.com\",\n  projectId: \"shop\",\n"

func TestGoogleKeysForBrowsersAndAppsArePublic(t *testing.T) {
	t.Parallel()
	assertOnlySecretIsFound(t, "AIza{base64url 35}",
		firebaseOptions, "const config = {\n"+firebaseOptions+"};", `initializeApp({apiKey:"«PUB»"})`,
		"export const firebaseConfig: FirebaseOptions = {\n  apiKey: '«PUB»',", `{"projectId":"shop","authDomain":"a.test","apiKey":"«PUB»"}`,
		"static const FirebaseOptions ios = FirebaseOptions(\n  apiKey: '«PUB»',\n);", "    apiKey: '«PUB»',\n    appId: '1:2:ios:3',\n    messagingSenderId: '2',",
		"firebase:\n  projectId: shop\n  apiKey: «PUB»", `FIREBASE_CONFIG='{"apiKey":"«PUB»"}'`,
		"A=1\nNEXT_PUBLIC_FIREBASE_API_KEY=«PUB»", `VITE_FIREBASE_API_KEY="«PUB»"`, "VITE_API_KEY=«PUB»\nVITE_AUTH_DOMAIN=shop.firebaseapp.com",
		`apiKey: process.env.FIREBASE_API_KEY || "«PUB»",`, "- name: FIREBASE_API_KEY\n  value: «PUB»", `const FIREBASE_API_KEY: string = "«PUB»";`,
		"\"api_key\": [\n  {\n    \"current_key\": \"«PUB»\"\n  }\n],",
		"<dict>\n\t<key>API_KEY</key>\n\t<string>«PUB»</string>\n\t<key>GCM_SENDER_ID</key>\n\t<string>2</string>\n</dict>",
		`<script src="https://maps.googleapis.com/maps/api/js?key=«PUB»&callback=init"></script>`,
		`<script src="https://maps.googleapis.com/maps/api/js?libraries=places%2Cmarker&amp;key=«PUB»"></script>`,
		"<meta-data\n    android:name=\"com.google.android.geo.API_KEY\"\n    android:value=\"«PUB»\" />", `GMSServices.provideAPIKey("«PUB»")`,
	)
}

func TestOtherGoogleKeysAreSecret(t *testing.T) {
	t.Parallel()
	assertOnlySecretIsFound(t, "AIza{base64url 35}",
		"«SEC»", `apiKey: "«SEC»",`, "GOOGLE_API_KEY=«SEC»", "VITE_GEMINI_API_KEY=«SEC»", "NEXT_PUBLIC_GOOGLE_API_KEY=«SEC»", "FIREBASE_SERVER_KEY=«SEC»",
		"VITE_FIREBASE_API_KEY=«PUB»\nVITE_GEMINI_API_KEY=«SEC»\nVITE_AUTH_DOMAIN=a.test", "FIREBASE_AUTH_DOMAIN=a.test\nAPI_KEY=«SEC»",
		"const firebaseConfig = {\n"+firebaseOptions+"  geminiApiKey: \"«SEC»\",\n};",
		"const firebaseConfig = {\n"+firebaseOptions+"  gemini: { apiKey: \"«SEC»\" },\n};",
		"const firebaseConfig = {\n"+firebaseOptions+"};\nconst ai = new GoogleGenAI({ apiKey: \"«SEC»\" });",
		"const apiKey = \"«SEC»\";\nconst firebaseConfig = {\n"+firebaseOptions+"};\nconst API_KEY = \"«SEC»\";",
		`{"ai":{"apiKey":"«SEC»"},"web":{"apiKey":"«PUB»","authDomain":"a.test"},"apiKey":"«SEC»"}`,
		"gemini:\n  apiKey: «SEC»\nweb:\n  apiKey: «PUB»\n  authDomain: a.test\nmodel:\n  apiKey: «SEC»\napiKey: «SEC»",
		"<key>GEMINI_API_KEY</key>\n<string>«SEC»</string>\n<key>GCM_SENDER_ID</key>", "// not for firebase\napiKey = '«SEC»'",
		"https://maps.googleapis.com/maps/api/geocode/json?key=«SEC»", "https://maps.googleapis.com/maps/api/js?key=«PUB» https://a.test/v1?key=«SEC»",
		"GOOGLE_MAPS_API_KEY=«SEC»", "FIREBASE_API_KEY=«PUB» «SEC»",
	)
}

func TestOnlySearchAndAnalyticsKeysArePublic(t *testing.T) {
	t.Parallel()
	assertOnlySecretIsFound(t, "{hex 32}",
		"ALGOLIA_SEARCH_API_KEY=«PUB»\nALGOLIA_ADMIN_API_KEY=«SEC»\nALGOLIA_WRITE_KEY=«SEC»", `searchOnlyApiKey: "«PUB»"`,
		"algolia: {\n  appId: 'A1',\n  apiKey: '«PUB»',\n  adminApiKey: '«SEC»',\n  indexName: 'docs',\n},",
		`docsearch({ container: "#s", indexName: "docs", apiKey: "«PUB»" });`, "<DocSearch\n  indexName=\"docs\"\n  apiKey=\"«PUB»\"\n/>",
		"search: {\n  provider: 'algolia',\n  options: {\n    apiKey: '«PUB»',\n    indexName: 'docs'\n  }\n}",
		"{\n  resolve: 'gatsby-plugin-algolia',\n  options: {\n    apiKey: '«SEC»',\n    indexName: 'docs'\n  }\n}",
		"ALGOLIA_API_KEY=«SEC»\nALGOLIA_INDEX_NAME=docs", "ALGOLIASEARCH_API_KEY=«SEC»", "algolia:\n  apiKey: «SEC»", "BING_SEARCH_API_KEY=«SEC»",
		"MIXPANEL_TOKEN=«PUB»\nMIXPANEL_API_SECRET=«SEC»", "clientToken: 'pub«PUB»',\nDD_CLIENT_TOKEN=pub«PUB»\nDD_API_KEY=«SEC»",
	)
	assertOnlySecretIsFound(t, "live_{hex 27}", `Paddle.Initialize({ token: "«PUB»" });`, `Acme.Initialize({ token: "«SEC»" });`)
}

func TestAPublicPlaceExcusesNoOtherSecret(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	for _, id := range []string{"openai-project", "github-classic", "pem-pkcs8"} {
		text := strings.Replace(firebaseOptions, "«PUB»", tokentest.Token(id, 1), 1)
		assert.True(t, foundAs(id, secrets.Find(text)), id)
	}
	assert.True(t, foundAs("generic", secrets.Find("FIREBASE_API_KEY="+tokentest.Random("{alnum 39}", 1))))

	own := detect.NewSecrets(detect.Detector{ID: "any-google", Keywords: []string{"AIza"}, Pattern: `AIza[\w-]{35}`})
	assert.True(t, foundAs("any-google", own.Find("FIREBASE_API_KEY="+tokentest.Token("google-api", 1))))
}

func TestOnlyTheAnonymousRoleOfSupabaseIsPublic(t *testing.T) {
	t.Parallel()
	for role, want := range map[string]int{"anon": 0, "service_role": 1} {
		claims := base64.RawURLEncoding.EncodeToString([]byte(`{"iss":"supabase","role":"` + role + `"}`))
		text := tokentest.Random("VITE_SUPABASE_KEY={jwthead}."+claims+".{base64url 43}", 1)
		assert.Len(t, detect.NewSecrets().FindInResult(text), want, role)
	}
}
