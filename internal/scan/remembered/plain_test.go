package remembered

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlainSettings(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(`
PORT=3000
export NODE_ENV="development" # or production
APP_NAME='My Shop'
DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop_dev?sslmode=disable
REDIS_URL=redis://127.0.0.1:6379/0
CORS_ORIGINS=http://localhost:3000,https://shop.example
MODEL=claude-sonnet-4-20250514
AWS_REGION=eu-west-1
DB_CHARSET=utf8mb4
MAIL_FROM=shop@acme.example
UPLOAD_DIR=./storage/uploads
TOKEN_TTL=3600
MAX_TOKENS=4096
AUTH_ENABLED=true
TZ=Europe/Berlin
API_KEY=
API_KEY=your-api-key-here
DB_PASSWORD=${POSTGRES_PASSWORD}
TENANT_ID=5cd53523-ea1f-49f6-bafa-fcc2e1d88e7e
THEME_COLOR="#1a73e8"
region = "us-east-1"
registry=https://registry.npmjs.org/
# Get a key at https://console.acme.example/settings/keys
# ---------- Database (PostgreSQL 16) ----------
# PORT=4000`) {
		assert.True(t, IsPlain(line), line)
	}
}

func TestLinesThatMayHoldASecret(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(`DB_PASSWORD=postgres
API_KEY=123123
ADMIN_PIN=4711
STRIPE=Zr8kQ2mVx91LtPw
SESSION=qhzkvtrwpxbnmdlc
LOGIN=plum-Harbor-7731
ADMIN=Summer2024!
SMTP=ann:plum@mail.example
DATABASE_URL=postgres://app:plum@db.acme.example/shop
DATABASE=Server=db;User=sa;Password=plum
FEED=https://feed.example/a?token=plum
ALERTS=https://hooks.example/services/T0A1B2C3D/B4E5F6G7H/x9y8z7w6v5u4t3s2
CHAT_WEBHOOK=https://hooks.example/plum
WALLET_MNEMONIC=plum harbor violin
WALLET="plum harbor violin maple river stone"
SECRET_ID=5cd53523-ea1f-49f6-bafa-fcc2e1d88e7e
HEROKU=5cd53523-ea1f-49f6-bafa-fcc2e1d88e7e
NEXT_PUBLIC_ADMIN_PASSWORD=plum
PORT=3000 # the password is plum
PORT=3000 DB_PASSWORD=plum
API_KEY= # plum
NOTE="a value that goes on
# DB_PASSWORD=plum
# old password: plum
# Zr8kQ2mVx91LtPw
U1VQUE9SVF9QSU49NDcxMQo=
plum`) {
		assert.False(t, IsPlain(line), line)
	}
	assert.False(t, IsPlain("PORT=3000\rDB_PASSWORD=plum"))
}
