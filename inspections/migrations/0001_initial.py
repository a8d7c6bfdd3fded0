import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('modeling', '0001_initial'),
        ('sources', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='IssuedRanking',
            fields=[
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='modeling.run')),
                ('risks', models.BinaryField(help_text='venue_id and risk in rank order, as Parquet.')),
            ],
        ),
        migrations.CreateModel(
            name='Venue',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('venue_id', models.TextField(help_text='The permit or licence number.', primary_key=True, serialize=False)),
                ('name', models.TextField(blank=True)),
                ('address', models.TextField(blank=True)),
                ('city', models.TextField(blank=True, db_index=True)),
                ('postal_code', models.TextField(blank=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('cuisine', models.TextField(blank=True, db_index=True)),
                ('permit_type', models.TextField(blank=True)),
                ('risk_category', models.TextField(blank=True)),
                ('status', models.CharField(blank=True, choices=[('active', 'Active'), ('closed', 'Closed')], help_text='As imported.', max_length=10)),
                ('closed_on', models.DateField(help_text='When staff found it closed. Loading a file never reopens it.', null=True)),
                ('described_on', models.DateField(help_text="The date of the city's export that its details come from.", null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Complaint',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('complaint_id', models.TextField(primary_key=True, serialize=False)),
                ('received_on', models.DateField(db_index=True)),
                ('received_second', models.PositiveIntegerField(help_text='Of that day.')),
                ('descriptor', models.TextField(blank=True)),
                ('address', models.TextField(blank=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Inspection',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('inspection_id', models.TextField(primary_key=True, serialize=False)),
                ('date', models.DateField(db_index=True)),
                ('kind', models.CharField(blank=True, choices=[('routine', 'Routine'), ('complaint', 'Complaint'), ('reinspection', 'Re-inspection'), ('other', 'Other')], max_length=12)),
                ('score', models.FloatField(null=True)),
                ('grade', models.TextField(blank=True)),
                ('critical_violations', models.PositiveSmallIntegerField(null=True)),
                ('other_violations', models.PositiveSmallIntegerField(null=True)),
                ('failed', models.BooleanField(null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
                ('venue', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='inspections', to='inspections.venue')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Rank',
            fields=[
                ('venue', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='rank', serialize=False, to='inspections.venue')),
                ('position', models.PositiveIntegerField(db_index=True)),
                ('risk', models.FloatField(help_text='The chance that it would fail a routine inspection now.')),
                ('reasons', models.TextField(help_text='A sentence on each line, the strongest first.')),
                ('last_inspected', models.DateField(null=True)),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Dispatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dispatched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_on', models.DateField()),
                ('instructions', models.TextField(blank=True)),
                ('position', models.PositiveIntegerField(help_text="The venue's rank at the time.", null=True)),
                ('risk', models.FloatField(null=True)),
                ('status', models.CharField(choices=[('open', 'To visit'), ('inspected', 'Inspected'), ('closed', 'Out of business'), ('no_entry', 'No entry'), ('cancelled', 'Cancelled')], default='open', max_length=10)),
                ('ended_at', models.DateTimeField(db_index=True, null=True)),
                ('notes', models.TextField(blank=True, help_text="The inspector's, or why it was cancelled.")),
                ('dispatched_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('inspector', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='visits', to=settings.AUTH_USER_MODEL)),
                ('inspection', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, to='inspections.inspection')),
                ('venue', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='dispatches', to='inspections.venue')),
            ],
            options={
                'verbose_name_plural': 'dispatches',
                'ordering': ['-id'],
                'constraints': [models.UniqueConstraint(condition=models.Q(('status', 'open')), fields=('venue',), name='one_open_dispatch'), models.CheckConstraint(condition=models.Q(models.Q(('ended_at', None), ('status', 'open')), models.Q(models.Q(('status', 'open'), _negated=True), ('ended_at__isnull', False)), _connector='OR'), name='ended_unless_open')],
            },
        ),
    ]
