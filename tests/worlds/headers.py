"""What the columns are called."""

from worlds.vocabulary import table

STYLES = {"snake_case": 40, "Title Case": 22, "abbreviated": 14, "German": 6, "Spanish": 6, "numbered": 12}

# The column, then its header in each style but the last.
ROWS = table("""
    full_name | name | Full Name | NM | Name | nombre_completo
    first_name | first_name | Given Name | FNAME | Vorname | nombre
    middle_name | middle_name | Middle Name | MNAME | Zweiter Vorname | segundo_nombre
    last_name | last_name | Surname | LNAME | Nachname | apellidos
    salutation | title | Salutation | TTL | Anrede | tratamiento
    birth_date | date_of_birth | Birth Date | DOB | Geburtsdatum | fecha_nacimiento
    sex | gender | Sex | GNDR | Geschlecht | sexo
    email | email | E-mail Address | EML | E-Mail | correo
    phone | phone | Telephone Number | TEL | Telefon | teléfono
    national_id | national_id | Social Security No. | SSN | Ausweisnummer | dni
    employer | company | Employer | EMPLR | Arbeitgeber | empresa
    job_title | job_title | Position | OCC | Beruf | cargo
    address | address | Full Address | ADDR | Anschrift | dirección
    street | street_address | Street | STR_ADDR | Straße | domicilio
    address_1 | address_line_1 | Address 1 | ADDR1 | Adresse | dirección_1
    unit | address_line_2 | Unit | ADDR2 | Adresszusatz | piso
    house_number | house_number | House No. | HSE_NO | Hausnummer | número
    street_name | street | Street Name | ST_NM | Straße | calle
    city | city | Town | CTY | Ort | ciudad
    state | state | Region | ST | Bundesland | provincia
    postcode | postcode | Postal Code | ZIP | PLZ | código_postal
    country | country | Country | CTRY | Land | país
    company | company_name | Account Name | CO_NM | Firma | razón_social
    website | website | Web Site | URL | Webseite | sitio_web
    tax_id | tax_id | VAT Number | TIN | Steuernummer | nif
    industry | industry | Sector | IND | Branche | sector
    employees | employees | Number of Employees | EMP_CNT | Mitarbeiter | empleados
    founded | year_founded | Established | EST_YR | Gründungsjahr | año_fundación
    product | title | Product Name | PROD_NM | Bezeichnung | producto
    brand | brand | Manufacturer | MFR | Marke | marca
    model | model_number | Model | MPN | Modell | modelo
    size | size | Size | SZ | Größe | tamaño
    colour | color | Colour | CLR | Farbe | color
    category | category | Type | CAT | Kategorie | categoría
    price | price | Unit Price | PRC | Preis | precio
    barcode | barcode | Barcode | EAN | Strichcode | código_barras
    description | description | Product Details | DESCR | Beschreibung | descripción
    place | name | Place Name | POI_NM | Name | nombre
    latitude | latitude | Latitude | LAT | Breitengrad | latitud
    longitude | longitude | Longitude | LNG | Längengrad | longitud
    floor_area | floor_area | Floor Area (m2) | SQM | Wohnfläche | superficie
    title | title | Article Title | TI | Titel | título
    authors | authors | Author(s) | AU | Autoren | autores
    venue | venue | Published In | JNL | Zeitschrift | revista
    year | year | Publication Year | YR | Jahr | año
    volume | volume | Volume | VOL | Band | volumen
    pages | pages | Pages | PP | Seiten | páginas
    doi | doi | DOI | DOI | DOI | doi
    citation | citation | Citation Text | CIT | Zitat | cita
    source | source | Source System | SRC | Quelle | origen
    batch | batch | Import Batch | BTCH | Stapel | lote
    created_at | created_at | Date Created | CRT_TS | Angelegt am | fecha_alta
    owner | owner | Entered By | USR | Bearbeiter | responsable
    notes | notes | Comments | CMT | Bemerkung | notas
    status | status | Status | STAT | Status | estado
    reference | record_ref | Reference No. | REF | Vorgangsnummer | referencia
    score | score | Rating | SCR | Bewertung | puntuación
    flag | is_flagged | Reviewed | FLG | Geprüft | revisado
    version | version | Version | VER | Version | versión
    custom_field | custom_field_1 | Custom Field | UDF1 | Freifeld | campo_libre
""")
HEADERS = {column: dict(zip(list(STYLES)[:-1], names, strict=True)) for column, *names in ROWS}


def headers(columns, style, prefix="c"):
    if style == "numbered":
        return [f"{prefix}{number}" for number in range(1, len(columns) + 1)]
    return [HEADERS[column][style] for column in columns]
